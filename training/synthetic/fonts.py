"""The open fonts of each script, from the Debian packages in `training/fonts.txt`."""

from functools import cache
from pathlib import Path

FONT_ROOT = Path("/usr/share/fonts")

_EUROPEAN = [
    "dejavu/DejaVuS*", "liberation2/*", "roboto/**/Roboto*", "open-sans/*", "freefont/*", "urw-base35/Nimbus*.otf",
    "urw-base35/C059*.otf", "urw-base35/URW*.otf", "urw-base35/P052*.otf", "noto/NotoSerifDisplay-*", "play/*",
]  # fmt: skip
_DISPLAY = [
    "bebas-neue/*", "comic-neue/*", "dancingscript/*", "ebgaramond/EBGaramond??-[RIB]*", "kaushanscript/*",
    "league-spartan/*", "lobster/*", "ocr-b/OCRB.otf", "yanone-kaffeesatz/*", "blankenburg/*", "breip/*",
    "comfortaa/*", "firacode/*", "humor-sans/*", "lato/*", "leckerli-one/*", "quicksand/*", "urw-base35/Z003*.otf",
]  # fmt: skip
_NOTO_CJK = ["noto/NotoSansCJK-Bold*", "noto/NotoSansCJK-*", "noto/NotoSerifCJK-*"]
_MONO = [
    "liberation2/LiberationMono*", "dejavu/DejaVuSansMono*", "freefont/FreeMono.*", "freefont/FreeMono*",
    "urw-base35/NimbusMonoPS*.otf", "courier-prime/*", "gnutypewriter/*", "cmu/cmuntt*", "ocr-b/OCRB.otf",
]  # fmt: skip
_PRINT = [
    *_EUROPEAN[:10], "liberation2/LiberationSerif-R*", "liberation2/LiberationSans-R*", "urw-base35/NimbusRoman-R*.otf",
    "urw-base35/NimbusSansNarrow*.otf", "cmu/cmunrm*", "crosextra/*", "ebgaramond/EBGaramond12-[RI]*", "lato/*",
]  # fmt: skip

# Each pattern is one family; families are drawn evenly, however many styles they have.
TRAINING_FAMILIES = {
    "latin": _EUROPEAN + _EUROPEAN[:6] + _DISPLAY,
    "cyrillic": _EUROPEAN,
    "vietnamese": ["dejavu/DejaVuSans.*", "dejavu/DejaVuSans-Bold.*", "liberation2/*", "roboto/**/Roboto*"],
    "chinese": [*_NOTO_CJK, "arphic/ukai*", "wqy/wqy-zenhei*"],
    "japanese": [*_NOTO_CJK, "ipafont-gothic/*"],
    "korean": [*_NOTO_CJK, "nanum/NanumSquare*", "nanum/NanumMyeongjo*"],
    "arabic": ["noto/NotoKufiArabic*", "noto/NotoSansArabic*", "fonts-hosny-amiri/Amiri-*"],
    "devanagari": ["noto/NotoSansDevanagari*", "noto/NotoSerifDevanagari*"],
    "hebrew": ["noto/NotoSansHebrew*", "noto/NotoSerifHebrew*"],
    "thai": ["noto/Noto*Thai-*"],
    "symbols": ["dejavu/DejaVuSans.ttf"],
    "icons": ["material-design-icons-iconfont/*"],
    "print": _PRINT,
    "mono": _MONO,
    "heavy": [
        "bebas-neue/*Bold*", "bebas-neue/*Regular*", "roboto/**/RobotoCondensed-Bold.*", "open-sans/*CondBold*",
        "urw-base35/NimbusSansNarrow-Bold.otf", "yanone-kaffeesatz/*Bold*", "lato/Lato-Black.*",
        "league-spartan/*Bold*",
    ],
    "cursive": ["dancingscript/*", "kristi/*", "breip/*", "femkeklaver/*", "urw-base35/Z003*.otf", "kaushanscript/*"],
    "comic": ["comic-neue/*", "humor-sans/*", "tomsontalks/*"],
    "comic-japanese": [*_NOTO_CJK, "ipafont-gothic/*", "bizud-mincho/*", "bizud-gothic/*", "klee/*"],
    "segments": ["dseg/DSEG7[CM]*", "dseg/DSEG7[CM]*", "dseg/DSEG14*"],
}  # fmt: skip
# Never trained on, so that the benchmarks measure unseen fonts.
UNSEEN_FAMILIES = {
    "latin": ["cabin/*", "cantarell/*", "vollkorn/*", "tuffy/*.ttf", "oxygen/*"],
    "cyrillic": ["vollkorn/*", "cantarell/*"],
    "chinese": ["wqy/wqy-microhei*", "arphic/uming*"],
    "japanese": ["ipafont-mincho/*"],
    "korean": ["nanum/NanumBarunGothic*"],
    "arabic": ["noto/NotoNaskhArabic*"],
    "devanagari": ["lohit-devanagari/*"],
    "symbols": ["dejavu/DejaVuSans.ttf"],
}


@cache
def font_files(family: str) -> list[Path]:
    files = sorted(path for path in FONT_ROOT.glob(f"*type/{family}") if path.suffix in {".ttf", ".otf", ".ttc"})
    if not files:
        raise SystemExit(f"No font matches {family}: install the Debian packages in training/fonts.txt.")
    return files
