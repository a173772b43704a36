cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
from mk_tourney.engine.bits cimport Bits
from mk_tourney.engine.table cimport Table

cdef Bits _ONE_DIE, _TWO_DICE

cdef int encode(int verb, int first, int seat, int second) noexcept
cdef Bits arguments(Table table) noexcept
cdef bint rolls_two_dice(Table table) noexcept
cdef Bits buildable(Table table) noexcept
cdef Bits drawable(Table table) noexcept
@cython.locals(movable=Bits)
cdef Bits copies(Table table, int seat) noexcept
cdef int count(Table table) noexcept
cdef int nth(Table table, int index) noexcept
cdef bint allows(Table table, int action) noexcept
cdef Bits _dice_counts(Table table) noexcept
@cython.locals(total=int)
cdef int _opponents_copies(Table table) noexcept
cdef int _nth_swap(Table table, Bits mine, int index) noexcept
