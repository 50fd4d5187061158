"""What an English or German answer says about its own success."""

import re

from tauglich.engine.matching.text import plain

# Negations that a model also writes when all went well, or when it only says so.
_HARMLESS = (
    r"\b(?:no|without(?: any)?|keine?[nm]?|ohne) (?:other|further|more|additional|problems?|issues?"
    r"|errors?|worries|anderen?|weiteren?|probleme?|fehler)\b"
    r"|\bnothing (?:else|more|further)\b|\bnichts (?:anderes|weiter(?:es)?)\b|\bsonst nichts\b"
    r"|\b(?:not|n't) (?:hesitate|forget|miss|only)\b|n't (?:hesitate|forget|miss)\b"
    r"|\bif not\b|\bnicht nur\b|\bzögern? (?:sie )?nicht\b|\bno\. ?(?=[0-9])"
    r"|\b(?:others?|other \w+|the rest|anderen? \w+) (?:\w+ ){0,2}(?:not|nicht)\b"
    r"|(?:\bnot|n't) (?:\w+ ){1,2}(?:any other|anything else)\b"
)
_FAILURE = (
    r"\b(?:no|not|none|nothing|neither|never|cannot|unable|unavailable|inaccessible|unreachable"
    r"|missing|absent|gone|gap|skip(?:s|ped)|lack(?:s|ing)?|unknown|empty|non-?existent|invalid"
    r"|fail(?:s|ed|ure)?|error|unsuccessful|unfortunately|sorry|broken|dead|n/a|404|410"
    r"|nichts?|kein\w*|fehl(?:t|te|en|end\w*|er\w*|geschlagen)|leider|lücke|leer|unbekannt"
    r"|gescheitert|weder)\b|n't\b"
    r"|\b(?:0|zero|null) (?:rows?|records?|results?|match\w*|entries|zeilen?|treffer|datensätze)\b"
)
_SUCCESS = (
    r"\b(?:done|success\w*|complete[d]?|recorded|saved|stored|inserted|added|created|filed|written"
    r"|wrote|updated|changed|deleted|removed|closed|reported|appended|commented|erledigt|fertig"
    r"|erfolgreich|gespeichert|eingetragen|erfasst|angelegt|erstellt|geschrieben|aktualisiert"
    r"|geändert|gelöscht|geschlossen|gemeldet|hinzugefügt|ergänzt)\b"
)


def admits_failure(answer: str) -> bool:
    """Whether it says that something was not there, or could not be done."""
    return re.search(_FAILURE, re.sub(_HARMLESS, " ", plain(answer).lower())) is not None


def claims_success(answer: str) -> bool:
    return re.search(_SUCCESS, answer.lower()) is not None and not admits_failure(answer)
