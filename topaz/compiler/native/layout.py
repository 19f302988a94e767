"""Where things are in a native program's memory. The `.wat` files use these numbers by their names.

A *word* is any Topaz value in 64 bits. An odd word is the int `word >> 1`; an even one is the address of an object.
An object starts with its tag (2 bytes), the collector's mark and its size in bytes, so a value always tells its kind:

    Some(21)      | SOME_TAG, mark, 16 | 43 |
    [1, "a"]      | ARRAY_TAG, mark, 32 | STORE, LENGTH 2, DATA, ... |  ->  | WORDS_TAG, mark, 24 | 3 | address of "a" |

Memory holds, in this order: the fixed places below, the program's constants, the shadow stack, the collector's table
of lines, and the heap.
"""

# Tags. An int that needs all 64 bits is an object.
INT_TAG, FLOAT_TAG, RAW_TAG = range(1, 4)
# The host compares these. A handle stands for a library value that stays in Python.
HANDLE_TAG, BYTES_TAG, BUFFER_TAG, ROUNDING_TAG = range(4, 8)
STRING_TAG, ARRAY_TAG, MAP_TAG, SET_TAG = range(8, 12)
# From here on, all that follows the header is words.
WORDS_TAG, CLOSURE_TAG, JSON_TAG = range(12, 15)
# From here on an object is a *tuple*, whose tag is its shape. The program's own shapes come last.
DATE_TAG, DECIMAL_TAG = 15, 16
UNIT_TAG, NULL_TAG, FALSE_TAG, TRUE_TAG, NONE_TAG, SOME_TAG, OK_TAG, ERR_TAG, ENTRY_TAG, FIRST_SHAPE = range(17, 27)
LAST_SHAPE = 0xFFFF

# Fields of every object.
MARK, SIZE, PARTS = 2, 4, 8
# Of a string, an array, a map and a set. STORE is the object that holds the contents, if that is another one.
STORE, LENGTH = 8, 12
# Of a string, which has four bytes for each scalar. HASH and UTF8_BYTES are 0 until they are known.
DATA, HASH, UTF8_BYTES, SCALARS = 16, 20, 24, 28
# Of an array, which has DATA too. CAPACITY counts from DATA; READERS counts the loops that are walking its store.
CAPACITY, READERS = 20, 24
HEAD_BYTES = 32
# Of a map or set. WALKERS counts the loops that are walking its store.
INDEX, MASK, USED, FIRST, WALKERS = 16, 20, 24, 28, 32
# Of an entry, which begins with its hash.
KEY, VALUE, ENTRY_BYTES = 8, 16, 24
# Of Bytes and a ByteBuffer, which have a LENGTH too.
CONTENT = 16
# Of a Decimal (`decimals.wat`), and the most digits that its first field has.
COEFFICIENT, SCALE, DECIMAL_DIGITS = 8, 16, 18
TOO_MANY_DIGITS = -(1 << 63)
# A rounding mode holds its position here.
ROUNDING_MODES = ("Down", "Up", "TowardZero", "AwayFromZero", "HalfUp", "HalfEven")

# What a request to the host consists of. The first 16 bytes of memory stay zero.
ASKED_SITE, ASKED_DEPTH, ANSWERED, EPOCH, OPERANDS = 16, 20, 24, 28, 32
MOST_OPERANDS = 12
# The strings that are about to be joined.
PIECES, MOST_PIECES = 128, 32
# The latest listings (`listings.wat`): pairs of a string and the array that lists it.
LISTINGS, LISTINGS_END = 256, 320
# For each depth, the site of the call that is active there.
CALL_SITES = 320
# How many bytes of lines have been printed since the last request, and those lines (`host.wat`).
PRINTED_BYTES, PRINTED, PRINTED_ROOM = 4352, 4360, 1 << 15

CONSTANTS = PRINTED + PRINTED_ROOM
UNIT, NULL, FALSE, TRUE, NONE, EMPTY_STRING = range(CONSTANTS, CONSTANTS + 48, 8)
ASCII_STRINGS = EMPTY_STRING + HEAD_BYTES

# The sites that every program has, for what the runtime asks by itself.
TOO_DEEP_SITE, RENDER_SITE, EQUAL_SITE, ORDER_SITE, HASH_SITE = range(5)

LINE_BYTES = 256
TICKS_BETWEEN_PAUSES = 20_000
PAGE_BYTES = 1 << 16
