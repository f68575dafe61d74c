"""A small job queue in each language that has a grammar."""

SAMPLES = {
    "queue.py": '''\
"""A job queue."""

import logging
from .store import Store, open_store as connect

MAX_TRIES = 3


# Shared by all workers.
@register("queue")
class Queue(Base[Job]):
    """Holds jobs until a worker takes them."""

    def __init__(self, store: Store | None):
        self.store = store

    @retry(
        MAX_TRIES,
    )
    async def push(
        self,
        job: Job,  # checked here
    ) -> int:
        """Add a job.

        Returns its place.
        """
        size = len(job.body)
        validate(job)
        return self.store.save(job, size)


def validate(job):
    def check(field):
        return field.strip()

    return check(job.name)
''',
    "queue.js": """\
'use strict';

var Store = require('./store');
const { open: connect } = require('./db');

const MAX_TRIES = 3;

class Queue extends Base {
  constructor() {
    super();
    this.store = new Store();
  }

  /**
   * Add a job.
   */
  async push(job) {
    validate(job);
    return this.store.save(job, parseInt(job.size));
  }
}

/**
 * Empty the queue.
 */

Queue.prototype.drain = function drain() {
  return this.push(null);
};

const validate = (job) => job.name.trim();

exports.create = function (options) {
  return new Queue(options);
};
""",
    "queue.ts": """\
import Base, { type Store, open as connect } from "./store.js";
export * from "./jobs";

export const MAX_TRIES = 3;

export type Place = number | null;

export interface Sink {
  push(job: Job): Promise<Place>;
}

@Injectable()
export class Queue<T> extends Base implements Sink {
  constructor(private store: Store) {
    super();
  }

  /** Add a job. */
  @Retry(MAX_TRIES)
  async push(job: Job): Promise<Place> {
    validate(job);
    return this.store.save(job as T);
  }
}

export const validate = (job: Job): boolean => job.name.length > 0;
""",
    "queue.go": """\
package queue

import (
	"fmt"
	db "example.com/jobs/store"
)

const (
	MaxTries = 3
	minTries = 1
)

// Queue holds jobs until a worker takes them.
type Queue struct {
	Base
	store *db.Store
}

// Add a job.
func (q *Queue) push(job Job) (int, error) {
	if err := validate(job); err != nil {
		return 0, fmt.Errorf("push: %w", err)
	}
	return q.store.save(job, len(job.Body))
}

func validate(job Job) error { return nil }
""",
    "queue.rs": """\
//! A job queue.
use crate::store::{self, disk::{Disk, Mode as DiskMode}, Store};

pub const MAX_TRIES: u32 = 3;

#[derive(Debug)]
pub struct Queue<'a> {
    store: &'a mut Store,
}

impl<'a> Base for Queue<'a> {
    /// Add a job.
    #[inline]
    fn push(&mut self, job: Job) -> Result<usize, Error> {
        validate(&job)?;
        println!("pushed");
        self.store.save(job)
    }
}

fn validate(job: &Job) -> Result<(), Error> { Ok(()) }

macro_rules! job {
    ($name:expr) => { Job::named($name) };
}
""",
    "Queue.java": """\
package com.acme.jobs;

import com.acme.store.Store;
import static com.acme.Checks.*;

public class Queue<T> extends Base<T> implements Sink {
    public static final int MAX_TRIES = 3;
    private final Store store;

    public Queue(Store store) {
        this.store = store;
    }

    /**
     * Add a job.
     */
    @Override
    public int push(Job job) throws IOException {
        validate(job);
        System.out.println(job);
        return store.save(job);
    }

    enum State { OPEN, CLOSED }
}
""",
    "queue.c": """\
#include <stdio.h>
#include "store.h"

#define MAX_TRIES 3
#define CLAMP(n) ((n) > MAX_TRIES ? MAX_TRIES : (n))

typedef struct queue {
    store_t *store;
} queue_t;

typedef void (*callback)(int);

static int validate(const job_t *job);

/* Add a job. */
const char *
push(queue_t *queue, job_t *job)
{
    validate(job);
    printf("pushed");
    return store_save(queue->store, job);
}
""",
    "queue.cpp": """\
#include "store.h"

namespace jobs {

class JOBS_EXPORT Queue : public Base<Job> {
 public:
  ~Queue() {}
  bool operator==(const Queue& other) const { return true; }
 private:
  std::unique_ptr<Store> store;
};

using Place = int;

/// Add a job.
template <typename T>
Place& Queue::push(const Job& job) {
  validate(job);
  std::vector<T> seen;
  return store->save(job);
}

}  // namespace jobs

TEST(QueueTest, PushesJobs) { jobs::Queue queue; }
""",
    "Queue.swift": """\
import Foundation

let maxTries = 3

typealias Place = Int

protocol Sink {
    func accept(_ job: Job)
}

final class Queue: Base {
    private let store: Store
    var isEmpty: Bool { store.count == 0 }

    init(store: Store) {
        self.store = store
    }
}

extension Queue: Sink {
    /// Add a job.
    @discardableResult
    func push(_ job: Job) throws -> Place {
        validate(job)
        print("pushed")
        return store.save(job)
    }
}
""",
}
