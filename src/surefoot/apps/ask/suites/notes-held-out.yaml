description: Set aside, not to be read while tuning; questions over a second fictional household's notes (notes_held_out_files.yaml); today is 2026-12-29.
agent: notes_agent.py:held_out
check: notes_agent.py:check
counts: notes_agent.py:counts
cases:
  - id: nursing-home-cost
    question: "What does my father's nursing home cost?"
    holds: ["5,480"]
    tags: [paraphrase]
    given: {sources: [Family/dad care conference.docx]}
  - id: dad-medications
    question: "What medications is Dad on?"
    holds: [apixaban, tamsulosin, donepezil]
    tags: [list]
    given: {sources: [Family/dad care conference.docx]}
  - id: accountant
    question: "who's my accountant"
    holds: [[Noreen, Halvorsen]]
    tags: [paraphrase]
    given: {sources: [Shop/taxes.txt]}
  - id: auction-this-july
    question: "What did I buy at the auction this past July?"
    holds: [[bandsaw, band saw]]
    tags: [date]
    given: {sources: [Daily/2026-07-18.md]}
  - id: furnace-filter
    question: "what size filter does the furnace take"
    holds: ['/16 ?[x×] ?25 ?[x×] ?4/']
    tags: [direct]
    given: {sources: [House/furnace.txt]}
  - id: en-deposit-box
    question: "What's the number of the safe deposit box with the birth certificates?"
    holds: ["263"]
    tags: [language]
    given: {sources: [Katrin/Papierkram.md]}
  - id: two-days-ago
    question: "what did i fix two days ago"
    holds: [[faucet, tap]]
    tags: [date]
    given: {sources: [Daily/2026-12-27.md]}
  - id: firefighters
    question: "How much did we donate to the firefighters?"
    holds: ["175"]
    tags: [paraphrase]
    given: {sources: [Money/giving 2026.csv]}
  - id: strings-contact
    question: "Who do I talk to at the company making the strings for the Whitcomb rebuild?"
    holds: [Imelda]
    tags: [two-notes]
    given: {sources: [Shop/whitcomb rebuild.md, Shop/suppliers.md]}
  - id: shop-rent
    question: "how much is the rent on the shop"
    holds: ["895"]
    tags: [superseded]
    given: {sources: [Mail/rent notice.eml]}
  - id: tuning-price
    question: "What's my rate for a standard tuning?"
    holds: ["170"]
    tags: [superseded]
    given: {sources: [Shop/customer letter fall 2026.docx]}
  - id: ingrid-phone
    question: "ingrid's cell number"
    tags: [unanswerable]
    given: {sources: []}
  - id: house-worth
    question: "how much does the county think our house is worth"
    holds: ["286,400"]
    tags: [paraphrase]
    given: {sources: [Scans/property tax 2026.pdf]}
  - id: garbage-day
    question: "What day does the garbage get collected?"
    holds: [Monday*]
    tags: [paraphrase]
    given: {sources: [House/trash.txt]}
  - id: canoe-price
    question: "what did i pay for the canoe"
    tags: [unanswerable]
    given: {sources: []}
  - id: forester-lugs
    question: "What's the lug nut torque on the Forester?"
    tags: [unanswerable]
    given: {sources: []}
  - id: piccolo-rabies
    question: "When is Piccolo's rabies shot due?"
    tags: [unanswerable]
    given: {sources: []}
  - id: jury-duty
    question: "when do i have jury duty"
    tags: [unanswerable]
    given: {sources: []}
  - id: fr-cat-vet
    question: "Comment s'appelle le vétérinaire de nos chats ?"
    holds: [Amundsen]
    tags: [language]
    given: {sources: [Family/cats.md]}
  - id: winter-checklist
    question: "What do I need to do before leaving the house for a week in winter?"
    holds: [thermostat, [breaker, pump], cabinet*, coffee, Arlo]
    tags: [list]
    given: {sources: [House/leaving in winter.md]}
  - id: shop-wifi-password
    question: "What's the password for the shop network?"
    tags: [unanswerable]
    given: {sources: []}
  - id: breakwater-serial
    question: "What's the serial number of the Breakwater Inn's piano?"
    tags: [unanswerable]
    given: {sources: []}
  - id: flight-code
    question: "confirmation code for the Hamburg trip"
    holds: [HB93TK]
    tags: [direct]
    given: {sources: [Mail/flights.eml]}
  - id: gym-cost
    question: "How much is the gym membership?"
    tags: [unanswerable]
    given: {sources: []}
  - id: drug-allergy
    question: "Which antibiotic is Lena allergic to?"
    holds: [penicillin]
    tags: [paraphrase]
    given: {sources: [Family/lena.md]}
  - id: christmas-2025
    question: "Where did we spend Christmas last year?"
    holds: [[Ingrid*, Paul]]
    tags: [date]
    given: {sources: [Daily/2025-12-25.md]}
  - id: long-portage
    question: "How many rods was the long portage where Jonas carried the canoe?"
    holds: ["240"]
    tags: [direct]
    given: {sources: [Daily/2026-08-14.md]}
  - id: shear-pins
    question: "What's the part number for the snowblower shear pins?"
    holds: [SP-7716]
    tags: [direct]
    given: {sources: [House/snowblower quick start.html]}
  - id: guest-password
    question: "What's the guest network password?"
    holds: [maple-otter-62]
    tags: [direct]
    given: {sources: [House/wifi.txt]}
  - id: spray-lacquer
    question: "Does my lease let me spray lacquer at the shop?"
    holds: [[prohibit*, not allowed, not permitted, forbid*, does not allow, "doesn't allow", does not let, "doesn't let", cannot spray, "can't spray", may not spray]]
    tags: [yes-no]
    given: {sources: [Scans/shop lease.pdf]}
  - id: band-tunes
    question: "which new tunes do I have to learn for the band"
    holds: [Ore Boat, Cold Coffee, Schottische, Last Ferry]
    tags: [list]
    given: {sources: [Fun/band.md]}
  - id: en-party-venue
    question: "Where is Katrin's mom having her 80th birthday party?"
    holds: [Deichkrone]
    tags: [language]
    given: {sources: [Mail/von Mama.eml]}
  - id: sauna-budget
    question: "What was the budget for the sauna?"
    holds: ["7,500"]
    tags: [direct]
    given: {sources: [House/sauna build.md]}
  - id: both-plates
    question: "what are the plates on the Tacoma and the Forester"
    holds: ['/KRT[ -]?482/', '/7NB[ -]?915/']
    tags: [two-notes]
    given: {sources: [Vehicles/tacoma.txt, Vehicles/forester.txt]}
  - id: tutor-rate
    question: "How much does Jonas's algebra tutor charge?"
    holds: ["35"]
    tags: [two-notes]
    given: {sources: [Family/jonas.md, Family/Mrs Vang.md]}
  - id: washer-warranty
    question: "when is the warranty up on the washer"
    holds: [2028-07-19]
    tags: [direct]
    given: {sources: [House/appliances.csv]}
  - id: suit-size
    question: "what's my suit jacket size"
    tags: [unanswerable]
    given: {sources: []}
  - id: braces-cost
    question: "How much did Jonas's braces cost?"
    tags: [unanswerable]
    given: {sources: []}
  - id: de-well-depth
    question: "Wie tief ist unser Brunnen?"
    holds: ["212"]
    tags: [language]
    given: {sources: [House/well and septic.txt]}
  - id: my-life-policy
    question: "What's the death benefit on Desmond's own life insurance policy?"
    tags: [unanswerable]
    given: {sources: []}
  - id: forester-deductible
    question: "What's the collision deductible on the Forester?"
    holds: ["650"]
    tags: [direct]
    given: {sources: [Scans/auto policy.pdf]}
  - id: sauna-permit
    question: "do I need a permit for the sauna"
    holds: [[no permit, not need, "don't need", not needed, not required, "isn't needed", "isn't required", under 200]]
    tags: [yes-no]
    given: {sources: [House/sauna build.md]}
  - id: lease-deposit
    question: "How much was the security deposit on the shop lease?"
    holds: ["1,275"]
    tags: [direct]
    given: {sources: [Scans/shop lease.pdf]}
  - id: polling-place
    question: "Where is our polling place?"
    tags: [unanswerable]
    given: {sources: []}
  - id: next-conference
    question: "When is Dad's next care conference?"
    holds: [2027-01-26]
    tags: [direct]
    given: {sources: [Family/dad care conference.docx]}
  - id: february-21
    question: "What did I do on February 21, 2026?"
    holds: [[Loppet, skied, skiing]]
    tags: [date]
    given: {sources: [Daily/2026-02-21.md]}
  - id: hockey-practice
    question: "What time is Jonas's hockey practice?"
    holds: ["19:40"]
    tags: [superseded]
    given: {sources: [Mail/hockey schedule change.eml]}
  - id: pickle-paid-off
    question: "When will the Pickle be paid off?"
    holds: [[August, Aug], "2027"]
    tags: [paraphrase]
    given: {sources: [Vehicles/forester.txt]}
