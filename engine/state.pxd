cimport cython
cimport mk_tourney.engine.actions as actions
cimport mk_tourney.engine.advice as advice
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.chance as chance
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.encoding as encoding
cimport mk_tourney.engine.forecast as forecast
cimport mk_tourney.engine.game_setup as game_setup
cimport mk_tourney.engine.legal as legal
cimport mk_tourney.engine.playout as playouts
cimport mk_tourney.engine.position as positions
cimport mk_tourney.engine.survey as surveys
cimport mk_tourney.engine.town as town
cimport mk_tourney.engine.turn as turns
from mk_tourney.engine.actions cimport Action
from mk_tourney.engine.game_setup cimport Setup
from mk_tourney.engine.shopping cimport ShoppingList
from mk_tourney.engine.table cimport Table
from mk_tourney.engine.buy_order cimport BuyOrder

cdef Setup _BASE_GAME
cdef Table _STAND_IN
cdef list _LISTS
cdef tuple ITEM_IDS, VERBS

@cython.final
@cython.no_gc
cdef class State:
    cdef Table _table

@cython.locals(state=State)
cdef State wrap(Table table)
@cython.locals(checked=Action)
cdef int _legal_code(State state, object action) except -1
cdef bytes _survey(Table table, list action_codes)
@cython.locals(checked=ShoppingList)
cdef BuyOrder _buy_order(object plan)
cdef int _within(str name, object value, int least, int most) except -1
cdef tuple _list_actions(Table table)
cdef tuple _views(Table table, int first, int seats)
