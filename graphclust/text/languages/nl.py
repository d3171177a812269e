"""Dutch: a stop list and Snowball's stemmer."""

from functools import partial

from graphclust.text.languages import Language, snowball

STOP_WORDS = {
    "determiners": """
        de het een t deze die dit dat mijn jouw zijn haar ons onze hun uw elk elke ieder alle geen veel
        andere enkele twee drie""",
    "pronouns": """
        ik jij je u hij zij ze wij we jullie mij me jou hem hen zich men wie wat welke iets niets alles
        zelf er""",
    "prepositions": """
        van in op aan met voor naar bij uit over onder door om tot te tegen tussen zonder na sinds
        tijdens volgens per""",
    "conjunctions": """
        en of maar want dus als dan omdat toen terwijl hoewel zodat zoals""",
    "auxiliaries": """
        ben bent is was waren geweest hebben heb hebt heeft had hadden worden wordt werd werden kan
        kunnen kon moet moeten zal zullen zou zouden wil willen mag""",
    "adverbs": """
        niet ook nog al wel zo nu hier daar waar hoe waarom meer heel zeer toch weer altijd nooit alleen
        af toe mee ja nee""",
}

LANGUAGE = Language(name="Dutch", stop_words=STOP_WORDS, stemmer=partial(snowball, "nl"))
