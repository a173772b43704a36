cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.game_setup as game_setup
cimport mk_tourney.engine.table as tables
cimport mk_tourney.engine.turn as turn
cimport mk_tourney.engine.validation as validation
from mk_tourney.engine.bits cimport Bits
from mk_tourney.engine.table cimport Table

cdef dict ITEM_NUMBERS
cdef tuple ITEM_IDS, KINDS_AS_PRINTED

cdef dict write(Table table)
@cython.locals(kind=int)
cdef dict by_id(const unsigned char* copies)
cdef list ids(Bits items)
cdef list dice(Table table)
cdef dict _write_town(Table table, int seat)
cdef dict _write_turn(Table table)
cdef Table read(object position)
@cython.locals(item=int)
cdef _read_town(Table table, int seat, object town)
@cython.locals(kind=int, unsold=int)
cdef _read_unsold(Table table, object position)
cdef _read_turn(Table table, object progress)
