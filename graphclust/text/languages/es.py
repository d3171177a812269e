"""Spanish: a stop list and Snowball's stemmer."""

from functools import partial

from graphclust.text.languages import Language, snowball

STOP_WORDS = {
    "determiners": """
        el la los las lo un una unos unas este esta estos estas ese esa esos esas aquel aquella mi mis
        tu tus su sus nuestro nuestra nuestros nuestras cada todo toda todos todas otro otra otros otras
        algún alguna algunos algunas ningún ninguna mismo misma muchos muchas uno dos tres""",
    "pronouns": """
        yo tú él ella ello nosotros vosotros ellos ellas usted ustedes me te se nos os le les mí ti que
        qué quien quién quienes cual cuál cuales cuyo esto eso algo nada nadie""",
    "prepositions": """
        a al ante bajo con contra de del desde durante en entre hacia hasta para por según sin sobre
        tras""",
    "conjunctions": """
        y e o u ni pero sino si como cuando porque aunque mientras pues""",
    "auxiliaries": """
        ser soy eres es somos son era eran fue fueron será sería sea sido estar estoy está están estaba
        estaban haber he has ha hemos han hay había habían puede pueden debe hacer hace tiene tienen""",
    "adverbs": """
        no más menos muy mucho poco tan tanto también además aún ya siempre nunca aquí allí ahora así
        solo sólo donde dónde cómo cuándo después antes sí""",
}

ENDINGS = (("s", ""), ("es", ""), ("ces", "z"), ("ones", "ón"))

LANGUAGE = Language(name="Spanish", stop_words=STOP_WORDS, stemmer=partial(snowball, "es"), endings=ENDINGS)
