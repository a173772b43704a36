# The constants of codes.py, for the C compiler.

cdef enum:
    ROLL = 0
    DICE = 1
    REROLL = 2
    PLUS = 3
    DEMOLISH = 4
    GIVE = 5
    TV = 6
    SWAP = 7
    RENOVATE = 8
    EXHIBIT = 9
    BUILD = 10
    DRAW = 11
    INVEST = 12
    OVER = 13

    VERB_MASK = 15
    FIRST_SHIFT = 4
    SEAT_SHIFT = 10
    SEAT_MASK = 7
    SECOND_SHIFT = 13
    ARGUMENT_MASK = 63
    NONE = 63

    ORDINARY_KINDS = 30
    KINDS = 39
    HARBOR = 39
    TRAIN_STATION = 40
    SHOPPING_MALL = 41
    AMUSEMENT_PARK = 42
    RADIO_TOWER = 43
    AIRPORT = 44
    ITEMS = 45

    CITY_HALL = 45
    BUILDING = 46
    INVESTING = 47

    RED = 0
    BLUE = 1
    GREEN = 2
    PURPLE = 3

    EARN = 0
    EARN_BY_ROLL = 1
    REPAY = 2
    CHARGE = 3
    CHARGE_ALL = 4
    COLLECT = 5
    COLLECT_FROM_ONE = 6
    COLLECT_HALF = 7
    COLLECT_INVESTED = 8
    SHARE_OUT = 9
    LOSE_LANDMARK = 10
    GIVE_CARD = 11
    SWAP_CARDS = 12
    CLOSE_KIND = 13
    ACTIVATE_KIND = 14

    MAX_SEATS = 5
    MAX_TOTAL = 14
    MAX_COST = 30
    MAX_COINS = 1_000_000_000
    STARTING_COINS = 3
    HARBOR_FROM = 10
    AIRPORT_COINS = 10
