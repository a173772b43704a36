cimport cython
cimport mk_tourney.engine.advice as advice
cimport mk_tourney.engine.chance as chance
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.legal as legal
cimport mk_tourney.engine.turn as turn
from mk_tourney.engine.table cimport Table
from mk_tourney.engine.buy_order cimport BuyOrder

ctypedef unsigned long long Word

cdef Word _STEP, _FIRST_MIX, _SECOND_MIX, _WORD
cdef int TURN_LIMIT

cdef int play_out(Table table, Word seed, list plans) except -2
cdef int _follow(Table table, BuyOrder order) except -1
cdef Word _mix(Word word) noexcept
cdef int _below(Word word, Word bound) noexcept
