"""Parts of templates, which give an operation's LLVM IR.

A template is instructions separated by `;`, and the last gives the result. `$1` is the first
operand. A `%name` is private to the template. No template has undefined behaviour.
"""


def call(name: str, kind: str, *operands: str) -> str:
    suffix = {"float": "f32", "double": "f64"}.get(kind, kind)
    arguments = ", ".join([f"{kind} {operand}" for operand in operands])
    return f"call {kind} @llvm.{name}.{suffix}({arguments})"


def boolean(comparison: str) -> str:
    return f"%test = {comparison}; sext i1 %test to i32"


def one_or_zero(predicate: str) -> str:
    return f"%test = fcmp {predicate} float $1, $2; select i1 %test, float 1.0, float 0.0"


def choice(comparison: str) -> str:
    return f"%test = {comparison}; select i1 %test, i32 $2, i32 $3"


def shift(name: str) -> str:
    return f"%count = and i32 $2, 31; {name} i32 $1, %count"


def high_product(extend: str) -> str:
    return (
        f"%a = {extend} i32 $1 to i64; %b = {extend} i32 $2 to i64; %wide = mul i64 %a, %b;"
        "%high = lshr i64 %wide, 32; trunc i64 %high to i32"
    )


def division(name: str, extend: str) -> str:
    """In 64 bits, where nothing overflows. A divisor of 0 gives all ones."""
    return (
        "%zero = icmp eq i32 $2, 0; %safe = select i1 %zero, i32 1, i32 $2;"
        f"%a = {extend} i32 $1 to i64; %b = {extend} i32 %safe to i64; %wide = {name} i64 %a, %b;"
        "%narrow = trunc i64 %wide to i32; select i1 %zero, i32 -1, i32 %narrow"
    )


def field(offset: str, width: str) -> str:
    """Defines %at, the offset, and %mask, as many low bits as the field has."""
    return (
        f"%at = and i32 {offset}, 31; %width = and i32 {width}, 31; %over = shl i32 -1, %width;"
        f"%part = xor i32 %over, -1; %first = icmp eq i32 %at, 0; %all = icmp eq i32 {width}, 32;"
        "%whole = and i1 %first, %all; %mask = select i1 %whole, i32 -1, i32 %part;"
    )


def highest_bit(value: str) -> str:
    return f"%zeros = call i32 @llvm.ctlz.i32(i32 {value}, i1 false); sub i32 31, %zeros"


def doubles(count: int) -> str:
    """Defines %a, %b and %c from pairs of operands."""
    return "".join(
        f"%{name}0 = insertelement <2 x i32> poison, i32 ${2 * k + 1}, i32 0;"
        f"%{name}1 = insertelement <2 x i32> %{name}0, i32 ${2 * k + 2}, i32 1;"
        f"%{name} = bitcast <2 x i32> %{name}1 to double;"
        for k, name in enumerate("abc"[:count])
    )


def words(double: str, rest: str = "zeroinitializer") -> str:
    """The tuple of a double's two words, followed by the two of `rest`."""
    return (
        f"%double = {double}; %words = bitcast double %double to <2 x i32>;"
        f"shufflevector <2 x i32> %words, <2 x i32> {rest}, <4 x i32> <i32 0, i32 1, i32 2, i32 3>"
    )


def double_call(name: str, count: int) -> str:
    """An intrinsic from `count` doubles to one."""
    return doubles(count) + words(call(name, "double", *["%a", "%b", "%c"][:count]))
