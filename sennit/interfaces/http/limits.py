"""What one caller may ask of a server. docs/http.md states each of these."""

MAX_BODY_BYTES = 8_000_000
MAX_UPLOAD_BYTES = 32_000_000
BODY_SECONDS = 60
"""A body that trickles in would hold its place in flight for ever."""

MAX_IN_FLIGHT = 64
MAX_WAITING_WRITES = 20
"""For each of the two kinds of write. Together they leave a third of the places to searches."""

MAX_HITS = 200
MAX_GROUPS = 100
MAX_TIMEOUT_SECONDS = 60
MAX_PAGE = 1000
MAX_ITEMS = 10_000
"""Records, events or sources to forget, in one request."""
MAX_FILES = 100
MAX_TURNS = 200
MAX_PASSAGE_CHARS = 100_000
