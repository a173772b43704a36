cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
from mk_tourney.engine.bits cimport Bits
from mk_tourney.engine.table cimport Table

cdef bint start(Table table) noexcept
cdef bint answer(Table table, int action) noexcept
cdef bint resume(Table table) noexcept
@cython.locals(anyones=Bits)
cdef Bits activated(Table table, int roller, int total) noexcept
@cython.locals(coins=int, copies=int)
cdef int payout(Table table, int owner, int kind) noexcept
cdef bint _conditions_hold(Table table, int owner, int kind) noexcept
cdef bint _go_through(Table table, Bits kinds) noexcept
cdef bint _activate(Table table, int kind) noexcept
cdef bint _pause(Table table, int kind, int phase, int repeats) noexcept
cdef bint _acts_for(Table table, int seat, int kind) noexcept
cdef int _wake(Table table, int seat, int kind) noexcept
cdef void _charge_roller(Table table, int kind) noexcept
cdef bint _anyone_earns(Table table, int kind) noexcept
cdef void _pay_blue(Table table, int kind, int times) noexcept
cdef bint _use_green(Table table, int kind) noexcept
cdef bint _use_purple(Table table, int kind) noexcept
cdef long long _claim(Table table, int payer, int kind) noexcept
@cython.locals(pot=cython.longlong)
cdef void _share_out(Table table, int kind) noexcept
cdef bint _finish_effect(Table table, int action) noexcept
cdef void _hand_over(Table table, int giver, int receiver, int copy) noexcept
cdef void _close_everywhere(Table table, int kind) noexcept
