from sennit.code.parsing import read_code
from sennit.code.references import Resolver


class Files:
    def __init__(self, texts):
        self.codes = {path: read_code(text, path, 1200).code for path, text in texts.items()}

    def paths(self):
        return self.codes.keys()

    def code(self, source_id):
        return self.codes.get(source_id)

    def defining(self, name):
        return [p for p, code in self.codes.items() if any(s.name == name for s in code.symbols)]


def edges(texts, kind="calls"):
    """What the first file's references of one kind resolve to."""
    source = next(iter(texts))
    orders = Files(texts), Files(dict(reversed(texts.items())))
    results = [Resolver(files).resolve(source, files.code(source)) for files in orders]
    assert results[0] == results[1]
    return {
        d.source.partition("/")[2] + (f" {d.symbol.qualified}" if d.symbol else "")
        for d in results[0]
        if d.reference.kind == kind
    }


STORE = "class Store:\n    def save(self): ...\n\ndef connect() -> Store | None: ...\n"
RIVAL = "class Cache:\n    def save(self): ...\n\ndef connect(): ...\n"


def test_python_imports_aliases_and_reexports():
    texts = {
        "repo/app.py": "import jobs.store\nfrom jobs import Store as S, store\n"
        "S()\njobs.store.connect()\n",
        "repo/src/jobs/__init__.py": "from .store import *\n",
        "repo/src/jobs/store.py": STORE,
        "repo/rival.py": RIVAL,
    }
    assert edges(texts) == {"src/jobs/store.py Store", "src/jobs/store.py connect"}
    assert edges(texts, "imports") == {"src/jobs/store.py", "src/jobs/store.py Store"}


def test_the_indexed_folder_may_be_the_package():
    for root in ("jobs", "jobs-1.2"):
        texts = {
            f"{root}/app.py": "from jobs.store import connect\nconnect()\n",
            f"{root}/__init__.py": "",
            f"{root}/store.py": STORE,
        }
        assert edges(texts) == {"store.py connect"}


def test_a_package_is_not_mistaken_for_one_with_a_shorter_name():
    texts = {
        "jobs_extra/app.py": "from jobs.store import connect\nconnect()\n",
        "jobs_extra/__init__.py": "",
        "jobs_extra/store.py": STORE,
    }
    assert edges(texts) == set()


def test_self_super_and_bases():
    texts = {
        "r/a.py": "from .store import Store\nclass Disk(Store):\n"
        "    def save(self):\n        super().save()\n"
        "class Tape(Disk):\n    def flush(self):\n        self.save()\n",
        "r/store.py": STORE,
    }
    assert edges(texts) == {"store.py Store.save", "a.py Disk.save"}
    assert edges(texts, "inherits") == {"store.py Store", "a.py Disk"}


def test_receivers_typed_by_annotation_constructor_or_return():
    for body in (
        "s: store.Store):\n    s",
        "):\n    s = store.Store()\n    s",
        "):\n    store.connect()",
    ):
        texts = {
            "r/a.py": f"from . import store\ndef run({body}.save()\n",
            "r/store.py": STORE,
            "r/rival.py": RIVAL,
        }
        assert {edge for edge in edges(texts) if "save" in edge} == {"store.py Store.save"}


def test_an_unknown_receiver_needs_a_unique_and_uncommon_name():
    texts = {
        "r/a.py": "def run(x):\n    x.compact()\n    x.rotate()\n    x.get()\n",
        "r/b.py": "class B:\n    def compact(self): ...\n    def rotate(self): ...\n"
        "    def get(self): ...\n",
        "r/c.py": "class C:\n    def rotate(self): ...\n",
    }
    assert edges(texts) == {"b.py B.compact"}


def test_locals_other_libraries_and_other_languages_are_left_out():
    texts = {
        "r/a.py": "import json\nfrom redis import Redis, connect\n"
        "def run(helper):\n    helper()\n    connect()\n    json.loads()\n    Redis().compact()\n"
        "    render()\n",
        "r/b.py": "def helper(): ...\ndef connect(): ...\nclass B:\n    def compact(self): ...\n",
        "r/json.py": "def loads(): ...\n",
        "r/c.js": "function render() {}\n",
    }
    assert edges(texts) == set()


def test_cycles_end():
    texts = {
        "r/a.py": "from .b import *\nfrom .b import B, gone\nclass A(B):\n"
        "    def run(self) -> 'x':\n        self.missing()\n        gone()\nx = x()\nx.y().z()\n",
        "r/b.py": "from .a import *\nfrom .a import A, gone\nclass B(A): ...\n",
    }
    assert edges(texts, "inherits") == {"b.py B"}


def test_typescript_defaults_barrels_and_namespaces():
    texts = {
        "r/src/app.ts": "import make from './make.js';\nimport * as lib from '@/lib';\n"
        "import { Shop } from './lib';\nmake(); lib.util.clamp();\n"
        "function run(s: Shop) { s.save(); }\n",
        "r/src/make.ts": "export default function build() {}\n",
        "r/src/lib/index.ts": "export { Store as Shop } from './store';\n"
        "export * as util from './util';\n",
        "r/src/lib/store.ts": "export class Store { save() {} }\n",
        "r/src/lib/util.ts": "export const clamp = () => 1;\n",
    }
    assert edges(texts) == {
        "src/make.ts build",
        "src/lib/util.ts clamp",
        "src/lib/store.ts Store.save",
    }


def test_commonjs():
    texts = {
        "r/app.js": "var View = require('./view');\nvar etag = require('./utils').etag;\n"
        "app.render = function () { var v = new View(); v.lookup(); etag(); this.set(); };\n"
        "app.set = app.put = function () {};\n",
        "r/view.js": "module.exports = View;\nfunction View() {}\n"
        "View.prototype.lookup = function () {};\n",
        "r/utils.js": "exports.etag = function () {};\n",
    }
    assert edges(texts) == {
        "view.js View",
        "view.js View.lookup",
        "utils.js etag",
        "app.js app.set",
    }


def test_go_packages_and_methods_in_other_files():
    texts = {
        "r/cmd/main.go": 'package main\nimport (\n"log"\n"example.com/acme/r/store"\n)\n'
        "func main() {\n s, err := store.Open()\n s.Close()\n setup()\n log.Print(err)\n}\n",
        "r/cmd/setup.go": "package main\nfunc setup() {}\n",
        "r/log/log.go": "package log\nfunc Print() {}\nfunc setup() {}\n",
        "r/store/store.go": "package store\ntype Store struct{}\n",
        "r/store/open.go": "package store\nfunc Open() (*Store, error) {}\n",
        "r/store/close.go": "package store\nfunc (s *Store) Close() {}\n",
    }
    assert edges(texts) == {
        "store/open.go Open",
        "store/close.go Store.Close",
        "cmd/setup.go setup",
    }


def test_rust_paths_reexports_and_macros():
    texts = {
        "r/src/run.rs": "use crate::Store;\nfn run() {\n let s = Store::new();\n s.flush();\n"
        " super::store::purge();\n crate::store::open();\n trace!();\n}\n",
        "r/src/lib.rs": "mod run;\nmod store;\npub use store::Store;\n"
        "macro_rules! trace { () => {} }\n",
        "r/src/store/mod.rs": "pub struct Store;\nimpl Store { pub fn new() -> Self { Store } }\n"
        "pub fn purge() {}\npub fn open() {}\n",
        "r/src/store/disk.rs": "use super::Store;\nimpl Store { pub fn flush(&self) {} }\n",
    }
    assert edges(texts) == {
        "src/store/mod.rs Store.new",
        "src/store/mod.rs purge",
        "src/store/mod.rs open",
        "src/store/disk.rs Store.flush",
        "src/lib.rs trace",
    }


def test_java_packages_static_imports_and_inherited_calls():
    texts = {
        "r/test/java/a/App.java": "package a;\nimport b.*;\nimport static b.Checks.require;\n"
        "class App extends Base { Store store; void run() { start(); require(); store.save(); } }",
        "r/main/java/a/Base.java": "package a;\nclass Base { void start() {} }",
        "r/main/java/b/Store.java": "package b;\npublic class Store { void save() {} }",
        "r/main/java/b/Checks.java": "package b;\npublic class Checks { static void require() {} }",
        "r/main/java/c/Store.java": "package c;\npublic class Store { void save() {} }",
    }
    assert edges(texts) == {
        "main/java/a/Base.java Base.start",
        "main/java/b/Checks.java Checks.require",
        "main/java/b/Store.java Store.save",
    }


def test_c_and_cpp_prefer_definitions_and_respect_static():
    texts = {
        "r/main.cpp": '#include "store.h"\n'
        "int main() { db::Store s; s.save(); setup(); hidden(); }",
        "r/include/store.h": "namespace db {\nclass Store { public: void save(); };\n}\n"
        "void setup();",
        "r/store.cpp": "void db::Store::save() {}\n",
        "r/setup.c": "void setup(void) {}\nstatic void hidden(void) {}\n",
    }
    assert edges(texts) == {"store.cpp db.Store.save", "setup.c setup"}
    assert edges(texts, "imports") == {"include/store.h"}


def test_swift_extensions():
    texts = {
        "r/App.swift": "extension Store {\n  func run() {\n    save()\n    let c = Cache()\n"
        "    c.clear()\n  }\n}\n",
        "r/Store.swift": "class Store { func save() {} }\nstruct Cache {}\n",
        "r/Cache.swift": "extension Cache { func clear() {} }\n",
    }
    assert edges(texts) == {
        "Store.swift Store.save",
        "Store.swift Cache",
        "Cache.swift Cache.clear",
    }
