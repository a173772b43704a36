# The functions of bits.py, for the C compiler to inline.

ctypedef unsigned long long Bits

cdef enum:
    COMPILED = 1

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static int mk_lowest(unsigned long long x) {unsigned long i; _BitScanForward64(&i, x); return i;}
    #else
    #define mk_lowest __builtin_ctzll
    #endif
    """
    int lowest "mk_lowest"(Bits members) noexcept

cdef inline Bits bit(int index) noexcept:
    return 1ULL << index

cdef inline bint has(Bits members, int index) noexcept:
    return members >> index & 1

cdef inline int count(Bits members) noexcept:
    # Sums neighbouring bits in parallel; the popcnt instruction is not on every target.
    members -= members >> 1 & 0x5555555555555555ULL
    members = (members & 0x3333333333333333ULL) + (members >> 2 & 0x3333333333333333ULL)
    members = (members + (members >> 4)) & 0x0F0F0F0F0F0F0F0FULL
    return <int>(members * 0x0101010101010101ULL >> 56)

cdef inline int nth(Bits members, int index) noexcept:
    while index:
        members &= members - 1
        index -= 1
    return lowest(members)
