"""Italian: its elided words, a stop list and Snowball's stemmer."""

from functools import partial

from graphclust.text.languages import Language, snowball
from graphclust.text.spelling import plain_apostrophes

CLITICS = """
    c' d' l' m' n' s' t' v' ch' gl' un' all' coll' dall' dell' nell' sull' agl' degl' quell' quest'
    alcun' ciascun' nessun' qualcun' anch' neanch' com' cos' dov' quand' quant' senz' nient' tutt' bell'
    buon' grand' sant' mezz' vent' trent' quarant' cinquant' cent'"""

STOP_WORDS = {
    "clitics": CLITICS,
    "determiners": """
        il lo la i gli le un uno una questo questa questi queste quel quello quella quelli quelle quei
        mio mia miei mie tuo tua suo sua suoi sue nostro nostra nostri vostro vostra loro ogni tutto
        tutta tutti tutte altro altra altri altre alcuni alcune qualche stesso stessa nessun nessuno
        nessuna due tre""",
    "pronouns": """
        io tu lui lei noi voi esso essa essi me te sé mi ti si ci vi ne li che chi cui quale quali ciò
        cosa niente nulla""",
    "prepositions": """
        di a ad da in con su per tra fra del dello della dei degli delle al allo alla ai agli alle dal
        dallo dalla dai dagli dalle nel nello nella nei negli nelle sul sullo sulla sui sugli sulle col
        senza contro verso dopo prima durante fino sopra sotto""",
    "conjunctions": """
        e ed o oppure ma però se perché come quando mentre quindi né cioè dunque""",
    "auxiliaries": """
        essere sono sei è siamo siete era erano fu sarà sarebbe sia stato stata stati avere ho hai ha
        abbiamo avete hanno aveva avevano può possono deve fare fa fatto viene""",
    "adverbs": """
        non più meno molto poco po troppo tanto anche ancora già sempre mai qui qua lì là poi così solo
        dove quanto sì no""",
}

LANGUAGE = Language(
    name="Italian",
    stop_words=STOP_WORDS,
    clitics=CLITICS,
    attach=plain_apostrophes,
    stemmer=partial(snowball, "it"),
)
