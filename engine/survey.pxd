cimport cython
cimport mk_tourney.engine.advice as advice
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.forecast as forecast
cimport mk_tourney.engine.legal as legal
cimport mk_tourney.engine.turn as turn
from mk_tourney.engine.bits cimport Bits
from mk_tourney.engine.table cimport Table

cdef Py_ssize_t WIDTH, _MARKET, _CLOSED, _INCOME, _COINS, _INVESTED, _COST_TO_WIN
cdef Py_ssize_t _LANDMARKS_LEFT, _BUILDING, _WAIT, _EXTRA_TURN, _DICE, _PASSIVE

cdef void settle(Table table) noexcept
@cython.locals(seat=int)
cdef write(Table table, bytearray rows, Py_ssize_t start)
@cython.locals(kinds=Bits, cost_to_win=int, item=int)
cdef _write_town(Table table, int seat, bytearray rows, Py_ssize_t row)
@cython.locals(roller=int, is_extra=bint, wait=int)
cdef _write_order(Table table, bytearray rows, Py_ssize_t start)
@cython.locals(
    seat=int, roller=int, total=int, row=Py_ssize_t, sixths=cython.longlong,
    passive=cython.longlong[5],
)
cdef _write_income(Table table, bytearray rows, Py_ssize_t start)
cdef int _byte(long long number) noexcept
