cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
from mk_tourney.engine.bits cimport Bits

cdef dict _SETUPS

@cython.final
cdef class Setup:
    cdef object rules
    cdef int players, options, collect_step, rows, encoded_size
    cdef bint city_hall, cards_close, reroll_same_dice, extra_turns_chain, swap_optional
    cdef Bits kinds, landmarks, purple, ordinary, starting, for_everyone
    cdef Bits counts_all_towns, needs_harbor, needs_landmarks, closes, mall_bonus, invests
    cdef Bits[codes.MAX_COST + 1] affordable
    cdef Bits[codes.MAX_TOTAL + 1] rolled
    cdef Bits[codes.KINDS] counted
    cdef Bits[3] row_kinds
    cdef int[3] row_piles
    cdef int[codes.ITEMS] cost
    cdef int[codes.KINDS] colour, supply, effect, figure, one_die_odds, two_dice_odds
    cdef int[codes.KINDS] owner_landmarks_under, roller_landmarks_from

    cdef _prepare(self, int players, int options)
    cdef _read_cards(self)
    cdef _read_effects(self)
    cdef _read_market(self)

cdef Setup for_rules(object players, object rules)

@cython.locals(setup=Setup)
cdef Setup for_options(int players, int options)

@cython.locals(members=Bits)
cdef Bits _mask(list items) except? 0
