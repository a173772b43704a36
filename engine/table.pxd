cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
from mk_tourney.engine.bits cimport Bits
from mk_tourney.engine.game_setup cimport Setup

@cython.final
@cython.no_gc
@cython.freelist(256)  # a batch's worth
cdef class Table:
    cdef Setup setup
    cdef list account
    cdef long long[codes.MAX_SEATS] coins, invested
    cdef Bits[codes.MAX_SEATS] owned
    cdef Bits on_offer, in_deck
    cdef unsigned char[codes.MAX_SEATS][codes.KINDS] cards, closed
    cdef unsigned char[codes.KINDS] market, deck
    cdef long long turn
    cdef int active, phase, dice_count, first_die, second_die, total, reached, waiting, repeats
    cdef bint extra_turn, rerolled, earned_extra_turn, has_built

    cdef void clear(self, Setup setup) noexcept
    cdef void clear_turn(self) noexcept
    cdef void load(self, Table other) noexcept
    @cython.locals(twin=Table)
    cdef Table copy(self)
    cdef void earn(self, int seat, long long coins, int cause) noexcept
    @cython.locals(coins=cython.longlong)
    cdef void spend(self, int seat, long long owed, int cause) noexcept
    @cython.locals(coins=cython.longlong)
    cdef void pay(self, int payer, int payee, long long owed, int cause) noexcept
    cdef void add_card(self, int seat, int kind, int closed) noexcept
    cdef void remove_card(self, int seat, int kind, int closed) noexcept
    cdef void put_on_offer(self, int kind) noexcept
    cdef void stock(self, int kind, int market, int deck) noexcept
    @cython.locals(copies=int)
    cdef int count_cards(self, int seat, Bits kinds) noexcept
    cdef int count_landmarks(self, int seat) noexcept

@cython.locals(table=Table)
cdef Table empty(Setup setup)
