"""What speaks for or against a meaning of a name. Weights are on the scale of `Item.fame`."""

from enum import Enum

_NEVER = -20.0


class Feature(Enum):
    # The label that the tagger gave.
    DEMONYM_AS_NAME = -1.5, "a nationality that is not tagged as one"
    DEMONYM_AS_PERSON = _NEVER, "a nationality that is tagged as a person"
    PREMISES = -0.5, "a hospital, school or agency that is tagged as a place"
    NAMED_AFTER_PLACE = _NEVER, "a team or firm that bears a place's name"
    CLASSIFIED = -1.0, "a word of the name gives the item's kind, against the label"
    PERSON_AS_PLACE = _NEVER, "the name is tagged as a person, and the item is a place"
    LOC_AS_ORG = -2.5, "tagged LOC, and the item is an ORG"
    ORG_AS_LOC = -3.0, "tagged ORG, and the item is a LOC"
    ORG_AS_MISC = -1.5, "tagged ORG, and the item is a MISC"
    MISC_AS_ORG = -1.5, "tagged MISC, and the item is an ORG"
    LOC_AS_MISC = -2.5, "tagged LOC, and the item is a MISC"
    MISC_AS_LOC = -3.0, "tagged MISC, and the item is a LOC"
    ORG_AS_PER = -3.5, "tagged ORG, and the item is a PER"
    LOC_AS_PER = -5.0, "tagged LOC, and the item is a PER"
    MISC_AS_PER = -4.5, "tagged MISC, and the item is a PER"
    OTHER_LABEL = -4.5, "any other label, of which the tagger was unsure"
    OTHER_SURE_LABEL = -8.0, "any other label, of which the tagger was sure"
    RELABELLED_SHORT_FORM = -1.0, "a short form, with another label too"

    # The article's date.
    MAY_NOT_EXIST_YET = -0.5, "the item has a start, and the article no date"
    NOT_YET = -3.0, "the article is older than the item"
    ABOLISHED = -0.5, "the article is newer than the item's end"
    ABOLISHED_WARD = -2.0, "the same for a ward, whose name its successor often has"

    # The spelling, and the words beside it.
    LANGUAGE = _NEVER, "it names a language"
    INNER_DEMONYM = _NEVER, "`Indian` in `Indian Ocean`"
    SYLLABLE_LACKS_ACCENTS = _NEVER, "one syllable lacks accents, in a text that has them"
    PAIR_LACKS_ACCENTS = -4.5, "two syllables do: `Nha Trang` is no `Nhà Trắng`"
    WORD_LACKS_ACCENTS = -2.5, "a short foreign word does"
    QUALIFIED_REGION = -4.0, "`miền nam Lebanon`; the right country gives it back"
    FRAGMENT = -2.0, "it runs on into another capitalised word"
    SURNAME = -0.5, "a surname alone, outside sport"
    BARE_WARD = -3.0, "firms and schools share the names of wards by chance"
    NAMED_AFTER_PERSON = -6.0, "a street or school is named after the person"
    NAMED_AFTER_THING = -3.0, "a street or school is named after the thing"

    # The article's other names.
    ADDRESS = 4.0, "a place that follows the name holds the item: `Paris, Texas`"
    OTHER_ADDRESS = _NEVER, "the state that follows the name does not: `Dublin, Ohio`"
    NEAREST_IN_ADDRESS = 1.0, "that place holds it directly"
    NAMED_OTHERWISE = 3.5, "another name of the article is this item"
    PARENT_NAMED = 3.0, "the district or town that holds it comes up"
    REGION_NAMED = 2.5, "a province or state that holds it comes up"
    SIBLING_NAMED = 2.5, "another state of its country comes up"
    PART_NAMED = 2.0, "a place within it comes up"
    OTHER_PROVINCES = -1.0, "a ward, in an article that names only other provinces"
    IN_VIETNAM = 0.3, "a Vietnamese place, in an article that is set there"
    OUTSIDE_VIETNAM = -2.0, "a ward or short form, in an article that is set abroad"
    LOOKALIKE = -3.0, "a minor foreign town that shares a Vietnamese place's name"
    COUNTRY_NAMED = 1.5, "its country comes up"
    OTHER_COUNTRIES = -1.0, "it is little known, and only other countries come up"

    LISTED_WITH_STATES = 4.5, "it stands in a list with another state of its country"
    ABROAD = -6.0, "a Vietnamese ministry, in an article that names only another country's affairs"

    # What the article says of a person.
    DESCRIBED_OTHERWISE = _NEVER, "an age, home or trade that the well-known bearer has not"
    ACCUSED_BY_NAME_ALONE = _NEVER, "an accusation, and nothing but the name shows who is meant"
    COMMON_NAME = -5.0, "a Vietnamese name, and nothing else shows who is meant"
    OCCUPATION_FITS = 1.5, "a Vietnamese name, beside what its bearer is known for"

    # The article's sport or topic.
    TEAM_IN_BUSINESS = -6.0, "a team, in business news"
    UNSTATED_SPORT = _NEVER, "`Đội tuyển Lào`, where nothing shows football"
    TEAM_OUTSIDE_SPORT = -1.5, "a team's short form, in an article on no sport"
    SAME_SPORT = 2.5, "a team of the article's sport"
    CLUB_INITIALS = -2.5, "many clubs have the same initials before `FC`"
    OTHER_SPORT = -6.0, "a team of another sport"
    PLAYER_IN_SPORT = 1.0, "a little-known player, in an article on sport"
    NON_PLAYER_IN_SPORT = -2.5, "any other little-known person there"
    BODY_IN_SPORT = -1.5, "a little-known organisation that is no team, in a team sport"

    def __init__(self, weight: float, meaning: str) -> None:
        self.weight, self.meaning = weight, meaning
