"""The fonts of each script, from the Debian packages in `training/fonts.txt` and `packages.txt` here."""

import ctypes
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import freetype
import numpy as np
import uharfbuzz

_ROOTS = ("fonts/truetype", "fonts/opentype", "fonts", "texmf/fonts/opentype/public", "wine")
_ROOTS += ("texlive/texmf-dist/fonts/*type/*",)
_SUFFIXES = {".ttf", ".otf", ".ttc"}
EM = 36  # pixels, at which most text is drawn before it is scaled


def _weighted(weight: float, patterns: str) -> dict[str, float]:
    return dict.fromkeys(patterns.split(), weight)


# A pattern is a family, drawn by its weight however many styles it has.
_EUROPEAN = {
    **_weighted(9, "liberation2/*Sans-* liberation2/*Serif-*"),
    **_weighted(4, "dejavu/DejaVuSans.ttf liberation2/*Sans-Regular* liberation2/*Serif-Regular* crosextra/Carlito*"),
    **_weighted(2, """
        dejavu/DejaVuSans[-C]* dejavu/DejaVuSerif* dejavu/*Mono* liberation2/*Mono* roboto/**/Roboto* open-sans/*
        noto/NotoSans-* noto/NotoSerif-* inter/* freefont/* urw-base35/NimbusSans* urw-base35/NimbusMono*
        urw-base35/NimbusRoman* urw-base35/C059* urw-base35/URW* urw-base35/P052* paratype/* fonts/tahoma*"""),
    **_weighted(1, """
        noto/NotoSerifDisplay-* noto/NotoSansMono-* play/* lato/* clear-sans/* cmu/cmun[rbst][mxsi].* fonts-go/*
        linux-libertine/Lin*_R* fonts-oldstandard/* manrope/* jetbrains-mono/* firacode/* comfortaa/* charis/*
        andika/* ebgaramond/EBGaramond??-[RI]*"""),
    **_weighted(1.3, """
        sourcesanspro/* sourceserifpro/* sourcecodepro/* alegreya/Alegreya-* plex/*Sans* plex/*Serif* plex/*Mono*
        fira/FiraSans-[BHIMRS]* montserrat/Montserrat-[BIMRS]* nunito/* merriweather/* spectral/* iwona/* kurier/*
        cochineal/* erewhon/* heuristica/* stix2-otf/*Text* tempora/* cascadia-code/* raleway/*-[BIMRS]* playfair/*
        cormorantgaramond/* antt/* cuprum/* xcharter/* domitian/* linguisticspro/*"""),
    **_weighted(0.4, "jura/* anonymous-pro/* hack/* pc/* terminus/* unifont/unifont.otf lobster/* urw-base35/Z003*"),
}  # fmt: skip
_LATIN = {
    **_weighted(14, "qualitype/QT[!D]*"),  # display faces, as on signs and banners
    **_weighted(1.3, """
        librefranklin/*-[BIMRS]* archivo/* chivo/*-[BIMRS]* rosario/* crimsonpro/* josefin/*-[BIMRS]* lexend/*[DE]*
        poltawski/* scholax/* alfaslabone/* eczar/* ektype-tanka/Baloo* atkinson/* cooperhewitt/* arvo/*
        bitter/* overlock/* librebodoni/* librecaslon/* inriafonts/*Serif* cinzel/*"""),
    **_weighted(2, "courier-prime/* bebas-neue/* tex-gyre/*heroscn* crosextra/Caladea* lm/lmroman1* league-spartan/*"),
    **_weighted(1, """
        gnutypewriter/* lm/lmmono* comic-neue/* yanone-kaffeesatz/* quicksand/* ocr-b/OCRB.otf ocr-a/OCRA.*
        adf/Gillius* adf/Universalis* adf/Tribun* adf/Baskervald* adf/Accanthis* averia-gwf/* b612/* dosis/* karla/*
        league-mono/* inconsolata/* opendin/* roadgeek/*[BCDE].ttf routed-gothic/* sora/* tiresias/* tuffy/*.ttf
        quattrocento/* dancingscript/* kaushanscript/* lobstertwo/* leckerli-one/* noto/NotoSans-*Condensed*B*"""),
    **_weighted(0.4, """
        blankenburg/* breip/* humor-sans/* tomsontalks/* fifthhorseman/* bwht/* compagnon/* 3270/* eurofurence/*
        hermit/* staypuft/* ubuntu-title/* femkeklaver/* kristi/* dustin/[DPE]* dotgothic16/* lemonada/* woowa-bm/*
        reggae/* rocknroll/* smiley-sans/* yusei-magic/* nanum/NanumPen* tlwg/Purisa* noto/NotoSerifCJK-R*"""),
}  # fmt: skip
_NOTO_CJK = {"noto/NotoSansCJK-[RM]*": 5, "noto/NotoSansCJK-[BDL]*": 5, "noto/NotoSerifCJK-[RMSB]*": 6}
_CHINESE = _NOTO_CJK | _weighted(2, "wqy/wqy-zenhei* arphic/ukai*") | {"lxgw-wenkai/LXGWWenKai-*": 1}
FAMILIES = {
    "latin": _EUROPEAN | _LATIN,
    "cyrillic": _EUROPEAN,
    "greek": _EUROPEAN | _weighted(1, "didot/* neohellenic/* artemisia/*"),
    "zh": _CHINESE | {"smiley-sans/*": 0.7, "unifont/unifont.otf": 0.4},
    "zh_TW": _CHINESE | {"cwtex/*": 7},
    "ja": _NOTO_CJK | _weighted(2, "ipafont-gothic/* bizud-gothic/* bizud-mincho/* mplus/Mplus[12]-[RMB]*")
    | _weighted(0.6, "klee/* reggae/* rocknroll/* yusei-magic/* seto/setofont.* dotgothic16/* migmix/migu-1[cp]*"),
    "ko": _NOTO_CJK | _weighted(3, """
        nanum/NanumGothic* nanum/NanumMyeongjo[.BE]* nanum/NanumSquare[BELR]* woowa-bm/* unfonts-core/*""")
    | _weighted(1, "nanum/NanumBarunpen* nanum/NanumPen* lexi/*"),
    "arabic": _weighted(2, """
        noto/NotoSansArabic-* fonts-hosny-amiri/Amiri-* dejavu/DejaVuSans.ttf scheherazade/* lateef/* fonts-arabeyes/*
        kacst/Kacst[BLNOPS]* kacst-one/* noto/NotoKufiArabic-*""")
    | _weighted(1, """
        dejavu/DejaVuSans-Bold.ttf freefont/FreeSerif.ttf farsiweb/* freefarsi/* fonts-hosny-thabit/* lemonada/*
        dejavu/DejaVuSansMono.ttf"""),
    "hebrew": _weighted(1, """
        noto/NotoSansHebrew-* noto/NotoSerifHebrew-* liberation2/*Sans* liberation2/*Serif* liberation2/*Mono*
        dejavu/DejaVuSans[.-]* freefont/* culmus/David* culmus/Frank* culmus/Miriam* culmus/Keter* culmus/S[hi]*
        ezra/*"""),
    "devanagari": _weighted(3, "noto/NotoSansDevanagari-* noto/NotoSerifDevanagari-*")
    | _weighted(2, "ektype-tanka/Mukta* shobhika/* eczar/* ektype-tanka/Baloo* fonts-deva-extra/*")
    | _weighted(1, """
        Gargi/* Nakula/* Sahadeva/* Sarai/* samyak/* fonts-aksharyogini2/* freefont/FreeS[ae]*[sfd].ttf
        ektype-tanka/Gotu*"""),
    "thai": _weighted(2, "noto/NotoSansThai-* noto/NotoSerifThai-* noto/NotoLoopedThai-* arundina/*")
    | _weighted(1, """
        tlwg/Garuda* tlwg/Loma* tlwg/Norasi* tlwg/Purisa* tlwg/Sawasdee* tlwg/Tlwg* tlwg/Umpush* tlwg/Waree*
        freefont/FreeSerif.ttf txfontsb/FreeSerifb[BI]*"""),
    "display": {"dseg/DSEG7[CM]*": 4, "dseg/DSEG14*": 1},
    "fallback": _weighted(1, "dejavu/DejaVuSans.ttf liberation2/*S*-Regular* noto/NotoSansCJK-Regular*"),
}  # fmt: skip
# Never trained on.
UNSEEN_FAMILIES = {
    "latin": _weighted(1, "cabin/* cantarell/*-[RB]* vollkorn/* oxygen/*"),
    "cyrillic": _weighted(1, "cantarell/*-[RB]* vollkorn/*"),
    "greek": _weighted(1, "cantarell/*-[RB]* vollkorn/*"),
    "zh": _weighted(1, "wqy/wqy-microhei* arphic/uming*"),
    "zh_TW": _weighted(1, "wqy/wqy-microhei* arphic/uming*"),
    "ja": _weighted(1, "ipafont-mincho/* motoya-l-maruberi/*"),
    "ko": _weighted(1, "nanum/NanumBarunGothic[.B]* baekmuk/batang*"),
    "arabic": _weighted(1, "noto/NotoNaskhArabic-* harmattan/*"),
    "hebrew": _weighted(1, "culmus/Hadasim* culmus/Nachlieli*"),
    "devanagari": _weighted(1, "lohit-devanagari/* annapurna/*"),
    "thai": _weighted(1, "tlwg/Laksaman* tlwg/Kinnari*"),
}
_NOTO_CJK_FACE = {"ko": 1, "zh": 2, "zh_TW": 3}


class Glyph(NamedTuple):
    ink: np.ndarray  # (rows, columns) uint8
    left: int
    top: int  # above the baseline


class Font:
    """Shapes text, and keeps each glyph that it has drawn: drawing costs ten times as much as placing."""

    def __init__(self, path: Path, face: int) -> None:
        self.path = path
        outlines = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(str(path)), face)
        self.shaper, self.units = uharfbuzz.Font(outlines), outlines.upem
        self._face = freetype.Face(str(path), face)
        self._glyphs: dict[tuple[int, int], Glyph] = {}
        self._has: dict[str, bool] = {" ": True, "\u200c": True, "\u200d": True}
        tall, short = (self.glyph(self._face.get_char_index(letter), EM).top for letter in "hx")
        self.has_only_capitals = self.has("hx") and short > 0.93 * tall

    def has(self, text: str) -> bool:
        for character in set(text).difference(self._has):
            index = self._face.get_char_index(character)
            self._has[character] = bool(index and self.glyph(index, EM).ink.size)
        return all(map(self._has.get, text))

    def glyph(self, index: int, em: int) -> Glyph:
        """Below `EM`, it is fitted to the pixels as on a screen."""
        if (index, em) not in self._glyphs:
            self._face.set_pixel_sizes(0, em)
            hinting = freetype.FT_LOAD_NO_HINTING if em == EM else 0
            self._face.load_glyph(index, freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_BITMAP | hinting)
            slot = self._face.glyph
            bitmap = slot.bitmap._FT_Bitmap  # its `buffer` property builds a list, a pixel at a time
            shape = bitmap.rows, bitmap.pitch
            ink = np.ndarray(shape, np.uint8, ctypes.string_at(bitmap.buffer, bitmap.rows * bitmap.pitch))
            self._glyphs[index, em] = Glyph(ink, slot.bitmap_left, slot.bitmap_top)
        return self._glyphs[index, em]


@cache
def font_files(family: str) -> list[Path]:
    for root in _ROOTS:
        if files := sorted(it for it in Path("/usr/share").glob(f"{root}/{family}") if it.suffix in _SUFFIXES):
            return files
    raise SystemExit(f"No font matches {family}: install the packages in training/fonts.txt and reader/packages.txt.")


open_font = cache(Font)


def pick_font(random: Random, script: str, families: dict[str, float] | None = None) -> Font:
    families = families or FAMILIES[script]
    path = random.choice(font_files(random.choices(list(families), families.values())[0]))
    return open_font(path, _NOTO_CJK_FACE.get(script, 0) if "CJK" in path.name else 0)
