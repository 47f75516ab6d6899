"""Function words. The English list is model-written, and holds no content word such as 'system'."""

from functools import cache

from gefl.text.languages import ISO_CODES

ENGLISH = """
about above across after afterwards again against all almost alone along already also although
always am among amongst an and another any anybody anyhow anyone anything anyway anywhere are aren
around as at be became because become becomes becoming been before behind being below beside besides
between beyond both but by can cannot could couldn did didn do does doesn doing don done down during
each eg either else elsewhere enough etc even ever every everybody everyone everything everywhere
except few for from further get gets getting go goes going got had hadn has hasn have haven having
he hence her here hers herself him himself his how however ie if in indeed instead into is isn it
its itself just least less let like ll many may maybe me meanwhile might mine more moreover most
mostly much must my myself neither never nevertheless next no nobody none nor not nothing now
nowhere of off often on once one ones only onto or other others otherwise our ours ourselves out
over own per perhaps quite rather re really same seem seemed seems several shall she should shouldn
since so some somebody somehow someone something sometimes somewhat somewhere still such than that
the their theirs them themselves then there thereby therefore these they this those though through
throughout thus to together too toward towards under unless until up upon us ve very via was wasn we
well were weren what whatever when whenever where whereas wherever whether which while who whoever
whom whose why will with within without would wouldn yes yet you your yours yourself yourselves
""".split()  # noqa: SIM905


@cache
def of(*languages: str) -> frozenset[str]:
    """The stop words of these languages, from Stopwords ISO, and always the English ones."""
    codes = [ISO_CODES[name] for name in languages if name in ISO_CODES and name != "english"]
    if not codes:
        return frozenset(ENGLISH)
    from stopwordsiso import stopwords

    return frozenset([*ENGLISH, *(word.lower().replace("ß", "ss") for word in stopwords(codes))])
