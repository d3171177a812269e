"""German: a stop list and Snowball's stemmer."""

from functools import partial

from graphclust.text.languages import Language, snowball

STOP_WORDS = {
    "determiners": """
        der die das des dem den ein eine einer eines einem einen kein keine keinen keiner dieser diese
        dieses diesem diesen jeder jede jedes jeden alle allen aller alles mein meine meinen meiner dein
        deine sein seine seiner seinen seinem ihre ihrer ihren ihrem unser unsere andere anderen viele
        einige zwei drei""",
    "pronouns": """
        ich du er sie es wir ihr mich dich ihn uns euch mir dir ihm ihnen sich man wer was wen wem
        welche welcher welches deren dessen denen dies etwas nichts selbst""",
    "prepositions": """
        in im ins an am auf aus bei beim mit nach von vom zu zum zur für über unter vor hinter neben
        zwischen durch gegen ohne um bis seit ab während wegen""",
    "conjunctions": """
        und oder aber denn sondern dass daß weil wenn als wie ob obwohl damit sowie""",
    "auxiliaries": """
        bin bist ist sind war waren gewesen sei wäre haben habe hast hat hatte hatten hätte werden wird
        wurde wurden worden würde kann können konnte könnte muss müssen soll sollen sollte will wollen
        darf""",
    "adverbs": """
        nicht auch nur noch schon sehr mehr so dann da dort hier jetzt nun immer nie wieder doch jedoch
        also wo warum dabei dazu dafür davon ja nein mal""",
}

LANGUAGE = Language(name="German", stop_words=STOP_WORDS, stemmer=partial(snowball, "de"))
