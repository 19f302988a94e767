"""The kinds of mistake that advice tells apart."""

from enum import Enum, auto


class Topic(Enum):
    """Many mistakes share one code. The checker names the topic in its report, and advice registers rules for it."""

    # Names and declarations.
    UNBOUND = auto()
    EARLY_USE = auto()
    EARLY_CALL = auto()
    NONE_CALLED = auto()
    REDECLARED_VALUE = auto()
    IMMUTABLE_ASSIGNED = auto()
    IMMUTABLE_MUTATED = auto()
    MAIN_SIGNATURE = auto()
    UNINFERRED_RESULT_TYPE = auto()
    TYPE_ARGUMENT_COUNT = auto()
    RESERVED_METHOD_NAME = auto()
    UNKNOWN_PROTOCOL = auto()
    UNKNOWN_DERIVE = auto()
    UNDERIVABLE = auto()
    MISSING_CONFORMANCE = auto()
    PROTOCOL_SIGNATURE = auto()
    BUILT_IN_NAME = auto()
    VARIANT_NAME = auto()
    NESTED_DECLARATION = auto()
    SELF_PARAMETER = auto()
    IMPL_TARGET = auto()
    PARAMETER_DEFAULT = auto()
    NOT_CONSTANT = auto()
    ESCAPING_PROJECTION = auto()

    # A value of the wrong type, by the place that it stands in.
    MISMATCH = auto()
    CONDITION = auto()
    INDEX = auto()
    RANGE_BOUND = auto()
    USING_VALUE = auto()
    PRINT_ARGUMENT = auto()
    PIPED_VALUE = auto()
    RECORD_SPREAD = auto()
    ITERABLE_ELEMENT = auto()

    # Calls and pipelines.
    NOT_A_FUNCTION = auto()
    ARGUMENT_COUNT = auto()
    ARGUMENT_ORDER = auto()
    UNKNOWN_PARAMETER = auto()
    PARAMETER_FILLED = auto()
    SPREAD_ARGUMENT = auto()
    CONSTRUCTOR_ARGUMENTS = auto()
    LAMBDA_PARAMETERS = auto()
    PIPELINE_STAGE = auto()
    STRAY_PLACEHOLDER = auto()
    COMPOSITION = auto()
    TYPE_ARGUMENTS = auto()
    NOT_JSON = auto()
    JSON_TYPE_ARGUMENT = auto()

    # Members, records and enums.
    UNKNOWN_MEMBER = auto()
    UNKNOWN_FIELD = auto()
    UNKNOWN_VARIANT = auto()
    UNKNOWN_PROTOCOL_METHOD = auto()
    MISSING_FIELDS = auto()
    UNCALLED_VARIANT = auto()
    UPDATE_OF_NON_RECORD = auto()
    SPREAD_IN_UPDATE = auto()
    GENERIC_CONSTRUCTION = auto()
    PRIVATE_METHOD = auto()

    # Operators and collections.
    UNARY_OPERAND = auto()
    BINARY_OPERANDS = auto()
    NO_EQUALITY = auto()
    NO_ORDER = auto()
    UNRELATED_OPERANDS = auto()
    MEMBERSHIP = auto()
    NOT_INDEXABLE = auto()
    NOT_ITERABLE = auto()
    NOT_SPREADABLE = auto()
    NOT_A_KEY = auto()
    NOT_SORTABLE = auto()
    ZERO_STEP = auto()

    # Options and Results.
    NOT_OPTIONAL = auto()
    ASSIGNED_THROUGH_OPTIONAL = auto()
    TRY_ON_ANOTHER_TYPE = auto()
    TRY_ERROR_TYPE = auto()
    TRY_IN_ANOTHER_FUNCTION = auto()
    TRY_OUTSIDE_A_FUNCTION = auto()

    # Patterns and jumps.
    IMPOSSIBLE_PATTERN = auto()
    PATTERN_HEAD = auto()
    PATTERN_VARIANT = auto()
    PATTERN_COUNT = auto()
    RIGID_PATTERN = auto()
    REFUTABLE_LET = auto()
    BARE_RETURN = auto()
    JUMP_IN_A_VALUE_LOOP = auto()
    JUMP_OUTSIDE_A_LOOP = auto()
    RETURN_OUTSIDE_A_FUNCTION = auto()

    # Warnings that take their help from advice.
    POSTFIX_STEP = auto()
