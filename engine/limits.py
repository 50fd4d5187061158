"""The stated limits. Each is well above real use, and beyond it the refusal is quick and clear."""

MAX_FILE_BYTES = 10_000_000
MAX_NESTING = 64

# What a YAML file may hold once its aliases are expanded.
MAX_NODES = 1_000_000
MAX_EXPANDED_CHARS = 50_000_000

MAX_TABLE_BYTES = 100_000_000
MAX_TABLE_ROWS = 200_000

# What a trial's `generate` may make for one attempt.
MAX_GENERATED_ITEMS = 100_000
MAX_GENERATED_CHARS = 50_000_000

MAX_ATTEMPTS = 1_000_000
MAX_LABEL_CHARS = 100

# As sent, and a stream wraps each token in some 250 bytes.
MAX_REPLY_BYTES = 64_000_000
MAX_REPLY_CHARS = 4_000_000
MAX_TOOL_RESULT_CHARS = 200_000
MAX_CALLS_PER_STEP = 128

# The conversation, audit and changes that a `judge:` check shows its judge.
MAX_JUDGED_CHARS = 400_000

# For `grade`.
MAX_WHY_CHARS = 2_000
MAX_AUTHOR_CHARS = 100

# For users' Python code. Further attempts wait for their turn, and further output is dropped.
MAX_PYTHON_PROCESSES = 256
MAX_UNFORKED_PROCESSES = 8
MAX_PRINTED_CHARS = 10_000_000

# A transcript file may have any size, since one conversation is read at a time.
MAX_CONVERSATION_CHARS = 50_000_000
MAX_UNSUPPORTED_VALUES = 50

PATTERN_SECONDS = 1.0
MAX_PATTERN_REPEATS = 100_000

# What an attempt stores of its changes. Checks see all of them.
MAX_STORED_CHANGES = 200
MAX_DIFF_CHARS = 4_000

MAX_TURNS = 200
MAX_FAULTS = 100
MAX_FILLER_TOKENS = 2_000_000
MAX_FUNCTIONS = 128  # A crowd stops here, since providers refuse more.

MAX_DESCRIPTION_CHARS = 200_000  # Of one text that the configuration lays over a tool's.

# For `init --from`, `try`, `keep` and `draft`.
MAX_IMPORTED_SERVERS = 200
MAX_SETTING_CHARS = 10_000
MAX_TASK_CHARS = 100_000
MAX_KEPT_CALLS = 100
MAX_DRAFTS = 50
