"""Portuguese: a stop list and Snowball's stemmer."""

from functools import partial

from graphclust.text.languages import Language, snowball

STOP_WORDS = {
    "determiners": """
        o a os as um uma uns umas este esta estes estas esse essa esses essas aquele aquela meu minha
        meus minhas teu tua seu sua seus suas nosso nossa nossos nossas cada todo toda todos todas outro
        outra outros outras algum alguma alguns algumas mesmo mesma muitos muitas dois duas três""",
    "pronouns": """
        eu tu ele ela nós eles elas você vocês me te se lhe lhes lo la mim que quem qual quais isto isso
        aquilo tudo nada algo""",
    "prepositions": """
        de do da dos das em no na nos nas num numa ao aos à às por pelo pela pelos pelas para com sem
        sob sobre entre até desde contra após durante deste desta desse dessa neste nesta nesse nessa
        dele dela""",
    "conjunctions": """
        e ou nem mas porém como quando porque pois embora enquanto""",
    "auxiliaries": """
        ser sou é somos são era eram foi foram será seria seja sido estar estou está estão estava ter
        tenho tem têm tinha há havia vai pode podem deve fazer faz""",
    "adverbs": """
        não mais menos muito pouco tão tanto também ainda já sempre nunca aqui ali lá agora assim só
        apenas onde depois antes então sim""",
}

ENDINGS = (("ões", "ão"), ("ns", "m"), ("s", ""), ("es(?<=[rsz]es)", ""), ("ais", "al"))

LANGUAGE = Language(
    name="Portuguese", stop_words=STOP_WORDS, stemmer=partial(snowball, "pt"), endings=ENDINGS
)
