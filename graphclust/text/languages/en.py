"""English: Snowball's stemmer, and a stop list that holds function words only."""

from functools import partial

from graphclust.text.languages import Language, snowball

STOP_WORDS = {
    "determiners": """
        a an the this that these those each every either neither some any no all both few fewer many much
        more most less least several such other others another enough own same""",
    "pronouns": """
        i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
        she her hers herself it its itself they them their theirs themselves who whom whose which what
        whoever whatever whichever someone somebody something anyone anybody anything everyone everybody
        everything nobody nothing none ones""",
    "prepositions": """
        about above across after against along among amongst around as at before behind below beneath
        beside besides between beyond by despite down during except for from in inside into like near of
        off on onto out outside over per since through throughout till to toward towards under unlike
        until up upon versus via vs with within without""",
    "conjunctions": """
        and or but nor so yet although though because if unless whether while whilst whereas than when
        whenever where wherever whereby""",
    "auxiliaries": """
        am is are was were be been being have has had having do does did doing done can cannot could may
        might must shall should will would ought get gets got getting""",
    "contractions": """
        i'm i've i'd i'll you're you've you'd you'll he's he'd he'll she's she'd she'll it's it'd it'll
        we're we've we'd we'll they're they've they'd they'll that's there's here's what's who's where's
        how's let's isn't aren't wasn't weren't ain't haven't hasn't hadn't don't doesn't didn't can't
        couldn't won't wouldn't shan't shouldn't mustn't needn't could've would've should've s t d ll m re
        ve""",
    "adverbs": """
        again ago almost already also always anyway anywhere away else elsewhere even ever everywhere
        further furthermore hence here how however indeed instead just maybe meanwhile moreover never
        nevertheless now nowhere often once only otherwise perhaps quite rather really sometimes somehow
        somewhat somewhere soon still then there thereby therefore thus together too very well why etc""",
    "particles": "not",
    "numerals": """
        one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred
        thousand first second third""",
    "interjections": "ah oh hey hi hello ok okay please uh um wow yeah yes",
}

ENDINGS = (
    ("'s", ""),
    ("s(?<!ss)", ""),
    ("ies", "y"),
    ("es(?<=[sxzho]es)", ""),
    ("es(?<=[sx]es)", "is"),
    ("ves(?<=[al]ves)", "f"),
    ("ves(?<=ives)", "fe"),
    ("men", "man"),
    ("ren(?<=children)", ""),
    # British spellings
    ("isations?", "ization"),
    (r"ise(?<=\w{6})s?", "ize"),
    (r"ised(?<=\w{7})", "ized"),
    (r"our(?<=\w{6})s?", "or"),
    (r"lling(?<=\w{3}elling)", "ling"),
    (r"re(?<=\w\w[tb]re)s?", "er"),
)
INVARIABLE = """
    news means goods arms customs manners series species politics economics ethics physics mathematics
    statistics logistics robotics electronics mechanics dynamics graphics analytics optics aids odds thanks
    lens"""

LANGUAGE = Language(
    name="English",
    stop_words=STOP_WORDS,
    stemmer=partial(snowball, "en"),
    endings=ENDINGS,
    invariable=INVARIABLE,
)
