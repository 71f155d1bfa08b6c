"""How the encoder reads requests about a draft's tone that are not among its examples.

It needs the encoder, which any run on the embedded model downloads. The requests are model-written and
model-labelled.
"""

from collections import Counter

from surefoot.apps.chase.writing.wishes import tone_steps

REQUESTS = {
    "softer": """this is too confrontational; could it be a little more forgiving; less intimidating;
    sounds angry; go lighter, they always pay in the end; too officious; more easygoing; calm it down;
    I'd like it to sound kind; not so accusing; it's very harsh; zu unfreundlich; un peu plus aimable;
    menos brusco; make it more delicate""",
    "firmer": """too soft-spoken; be more stern with them; less chatty and cute; it should sound urgent;
    much too forgiving; get serious; more pressure; not so cosy; I need the money now, be forceful;
    it's very weak; more commanding; zu zahm; plus énergique; menos amable; make it hit harder""",
    "neither": """they settled it this morning; change my job title; add the order number; he has retired;
    try again next month; in Dutch please; list the hours; too many commas; fix the greeting;
    drop the second paragraph; fine; we meet on Thursday; add a 2% fee; wish her luck; forget it""",
}

for meant, requests in REQUESTS.items():
    read = Counter(tone_steps(request.strip(), may_encode=True) for request in requests.split(";"))
    print(f"{meant:8} read as softer {read[-1]:2}, as firmer {read[1]:2}, as neither {read[0]:2}")
