"""Arabic: a stop list and Snowball's stemmer."""

from functools import partial

from graphclust.text.languages import Language, snowball

STOP_WORDS = {
    "determiners": """
        هذا هذه ذلك تلك هؤلاء كل بعض أي اي غير جميع وهذا وهذه""",
    "pronouns": """
        أنا انا أنت انت هو هي نحن هم هما أنتم الذي التي الذين ما ماذا وهو وهي وما والتي والذي""",
    "prepositions": """
        في فى من إلى الى إلي على علي عن مع بين عند بعد قبل حتى منذ خلال ضد دون حول لدى نحو له لها لهم لي
        لك به بها فيه فيها منه منها عليه عليها عنه وفي ومن وعلى""",
    "conjunctions": """
        و أو او أم ثم لكن ولكن بل أن ان إن أنه انه إنه أنها انها بأن وأن لأن إذا اذا لو كما حيث عندما
        أما إلا الا""",
    "auxiliaries": """
        كان كانت يكون تكون ليس ليست تم يتم يمكن يجب وكان قد لقد وقد فقد سوف""",
    "adverbs": """
        لا لم لن ولا ولم هل هنا هناك كيف لماذا أين متى أيضا أيضاً فقط جدا جداً أكثر الآن يا""",
}

LANGUAGE = Language(name="Arabic", stop_words=STOP_WORDS, stemmer=partial(snowball, "ar"))
