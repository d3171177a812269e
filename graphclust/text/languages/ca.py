"""Catalan: its elided words, a stop list and Snowball's stemmer."""

from functools import partial

from graphclust.text.languages import Language, snowball
from graphclust.text.spelling import plain_apostrophes

CLITICS = """
    d' l' m' n' s' t' 'l 'ls 'm 'n 'ns 's 't"""

STOP_WORDS = {
    "clitics": CLITICS,
    "determiners": """
        el la els les un una uns unes aquest aquesta aquests aquestes aquell aquella aquells aquelles
        meu meva teu teva seu seva seus seves nostre nostra vostre vostra cada tot tota tots totes altre
        altra altres algun alguna alguns algunes mateix mateixa dos dues tres""",
    "pronouns": """
        jo tu ell ella nosaltres vosaltres ells elles em et es ens us me te se li lo los ho hi ne que
        què qui qual quals això allò res""",
    "prepositions": """
        a de en amb per sense sobre sota entre fins des cap contra durant segons al als del dels pel
        pels""",
    "conjunctions": """
        i o ni però sinó si com quan perquè mentre doncs""",
    "auxiliaries": """
        ser sóc soc ets és som sou són era eren serà sigui estat estar està estan haver he has ha hem
        heu han havia havien vaig va vam van pot poden cal fer fa fet""",
    "adverbs": """
        no més menys molt poc massa tan tant també encara ja sempre mai aquí allà ara així només on
        després abans sí pas""",
}

LANGUAGE = Language(
    name="Catalan",
    stop_words=STOP_WORDS,
    clitics=CLITICS,
    attach=plain_apostrophes,
    stemmer=partial(snowball, "ca"),
    endings=(("s", ""), ("es", "a"), ("ons", "ó")),
)
