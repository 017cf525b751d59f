"""QTI 1.2 as Canvas imports it: one quiz, which draws one variant from each question's group."""

import io
import zipfile
from decimal import Decimal
from hashlib import sha256
from xml.etree.ElementTree import Element

from .items import Group, Item
from .markup import lift_figures, tag, xml_bytes

_RESPONSE = "response1"


def to_qti(title: str, groups: list[Group]) -> bytes:
    # Canvas replaces a quiz that it has already imported under the same identifier.
    quiz = "quiz" + sha256(repr((title, groups)).encode()).hexdigest()[:16]
    sections = (_section(f"{quiz}_{number}", group) for number, group in enumerate(groups, 1))
    assessment = tag("assessment", tag("section", *sections, ident="root_section"), ident=quiz, title=title)
    figures: dict[str, bytes] = {}
    for text in assessment.iter("mattext"):
        text.text, found = lift_figures(text.text or "", "%24IMS-CC-FILEBASE%24/images")
        figures |= {f"images/{name}": content for name, content in found.items()}
    root = tag("questestinterop", assessment, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    files = {
        "imsmanifest.xml": _manifest(quiz, list(figures)),
        f"{quiz}/{quiz}.xml": xml_bytes(root),
        **figures,
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _manifest(quiz: str, figures: list[str]) -> bytes:
    resources = (
        tag("resource", tag("file", href=f"{quiz}/{quiz}.xml"), identifier=quiz, type="imsqti_xmlv1p2"),
        *(
            tag(
                "resource",
                tag("file", href=file),
                identifier=f"{quiz}_image{at}",
                type="webcontent",
                href=file,
            )
            for at, file in enumerate(figures)
        ),
    )
    metadata = tag("metadata", tag("schema", "IMS Content"), tag("schemaversion", "1.1.3"))
    parts = (metadata, tag("organizations"), tag("resources", *resources))
    namespace = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    return xml_bytes(tag("manifest", *parts, identifier=f"{quiz}_manifest", xmlns=namespace))


def _section(ident: str, group: Group) -> Element:
    points = tag("selection_extension", tag("points_per_item", group.points))
    draw = tag("selection_ordering", tag("selection", tag("selection_number", 1), points))
    items = (_item(f"{ident}_{number}", group, item) for number, item in enumerate(group.items, 1))
    return tag("section", draw, *items, ident=ident, title=group.title)


def _item(ident: str, group: Group, item: Item) -> Element:
    kind, response, right = _choice(ident, item) if item.tolerance is None else _number(item)
    fields = (
        tag("qtimetadatafield", tag("fieldlabel", label), tag("fieldentry", entry))
        for label, entry in (("question_type", kind), ("points_possible", group.points))
    )
    score = tag("decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    show_solution = tag("displayfeedback", feedbacktype="Response", linkrefid="general_fb")
    return tag(
        "item",
        tag("itemmetadata", tag("qtimetadata", *fields)),
        tag("presentation", _material(item.html), response),
        tag(
            "resprocessing",
            tag("outcomes", score),
            _rule(tag("other"), show_solution, go_on="Yes"),
            _rule(right, tag("setvar", 100, action="Set", varname="SCORE"), go_on="No"),
        ),
        tag("itemfeedback", tag("flow_mat", _material(item.solution)), ident="general_fb"),
        ident=ident,
        title=group.title,
    )


def _choice(ident: str, item: Item) -> tuple[str, Element, Element]:
    choices = {f"{ident}_choice{at}": response for at, response in enumerate(item.responses, 1)}
    labels = (tag("response_label", _material(choice.text), ident=name) for name, choice in choices.items())
    response = tag("response_lid", tag("render_choice", *labels), ident=_RESPONSE, rcardinality="Single")
    right = next(name for name, choice in choices.items() if not choice.mistake and choice.credit)
    return "multiple_choice_question", response, tag("varequal", right, respident=_RESPONSE)


def _number(item: Item) -> tuple[str, Element, Element]:
    key, margin = Decimal(item.responses[0].text), Decimal(str(item.tolerance))
    blank = tag("render_fib", tag("response_label", ident="answer1"), fibtype="Decimal")
    equal, above, below = (
        tag(test, str(value), respident=_RESPONSE)
        for test, value in (("varequal", key), ("vargte", key - margin), ("varlte", key + margin))
    )
    response = tag("response_str", blank, ident=_RESPONSE, rcardinality="Single")
    return "numerical_question", response, tag("or", equal, tag("and", above, below))


def _rule(condition: Element, action: Element, go_on: str) -> Element:
    return tag("respcondition", tag("conditionvar", condition), action, **{"continue": go_on})


def _material(html: str) -> Element:
    return tag("material", tag("mattext", html, texttype="text/html"))
