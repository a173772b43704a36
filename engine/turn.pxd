cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.income as income
cimport mk_tourney.engine.legal as legal
cimport mk_tourney.engine.table as tables
from mk_tourney.engine.game_setup cimport Setup
from mk_tourney.engine.table cimport Table

cdef Table opening(Setup setup)
cdef void apply(Table table, int action) noexcept
cdef void fill_market(Table table) noexcept
cdef void end_game(Table table) noexcept
cdef void _land_dice(Table table, int first_die, int second_die) noexcept
cdef void _keep_or_reroll(Table table, int dice_count) noexcept
cdef void _keep_roll(Table table) noexcept
cdef void _start_income(Table table) noexcept
cdef void _end_income(Table table) noexcept
cdef void _build(Table table, int item) noexcept
cdef void _draw(Table table, int kind) noexcept
cdef void _pass_turn(Table table) noexcept
