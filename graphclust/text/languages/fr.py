"""French: its elided words, a stop list and Snowball's stemmer."""

from functools import partial

from graphclust.text.languages import Language, snowball
from graphclust.text.spelling import plain_apostrophes

CLITICS = """
    c' ç' d' j' l' m' n' s' t' qu' jusqu' lorsqu' puisqu' quoiqu'"""

STOP_WORDS = {
    "clitics": CLITICS,
    "determiners": """
        le la les un une des du au aux ce cet cette ces mon ma mes ton ta tes son sa ses notre nos votre
        vos leur leurs quel quelle quels quelles chaque tout toute tous toutes quelque quelques
        plusieurs aucun aucune autre autres même mêmes tel telle deux trois""",
    "pronouns": """
        je tu il elle on nous vous ils elles me te se moi toi soi lui eux y en qui que quoi dont où
        celui celle ceux celles ceci cela ça ci lequel laquelle lesquels lesquelles chacun rien
        quelqu'un t""",
    "prepositions": """
        à de dans par pour sur sous avec sans chez entre vers contre depuis pendant avant après selon
        parmi dès lors jusque afin""",
    "conjunctions": """
        et ou mais donc ni car si comme quand lorsque puisque parce quoique tandis""",
    "auxiliaries": """
        être suis es est sommes êtes sont étais était étaient sera seront serait soit fut avoir ai as a
        avons avez ont avais avait avaient aura auront aurait ait eu été peut peuvent doit faut fait
        faire va""",
    "adverbs": """
        ne pas plus moins très trop peu assez aussi alors ainsi encore déjà toujours jamais ici là puis
        bien tant non oui comment pourquoi combien""",
}

LANGUAGE = Language(
    name="French",
    stop_words=STOP_WORDS,
    clitics=CLITICS,
    attach=plain_apostrophes,
    stemmer=partial(snowball, "fr"),
    endings=(("s(?<!ss)", ""), ("x(?<=[ae]ux)", ""), ("aux", "al")),
    invariable="fils cours fois mois pays temps corps sens vers frais gens poids puis paris",
)
