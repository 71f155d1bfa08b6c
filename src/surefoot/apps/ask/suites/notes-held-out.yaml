description: Questions over another fictional household's notes (notes_held_out_files.yml), set aside from tuning and model-labelled; today is 2026-12-29.
agent: notes_agent.py:held_out
check: notes_agent.py:check
counts: notes_agent.py:counts
cases:
  - id: fixed-yesterday
    question: "what did I fix yesterday"
    holds: [humidifier]
    tags: [date]
    given: {sources: [daily/2026-12-28.md]}
  - id: both-plates
    question: "plates for the truck and the Subaru"
    holds: ['/KTR ?482/', '/MHB ?907/']
    tags: [two-notes]
    given: {sources: [vehicles/truck.md, vehicles/Forester.md]}
  - id: observation-hive
    question: "Can we bring an observation hive to the farmers' market?"
    holds: [[prohibited, not allowed, not permitted, aren't allowed, isn't allowed, banned, cannot bring, can't bring]]
    tags: [yes-no]
    given: {sources: [bees/market rules.pdf]}
  - id: blackout-runtime
    question: "In a blackout how long can we go before refuelling?"
    holds: [[9 hrs, 9 hours, nine hours]]
    tags: [paraphrase]
    given: {sources: [house/power outage.txt]}
  - id: en-cottage-roof
    question: "Who shovels the roof at Luc's grandma's cabin?"
    holds: [Bouchard]
    tags: [language]
    given: {sources: [luc/chalet de Mémère.txt]}
  - id: kilo-jar
    question: "What do we charge for a 1 kg jar?"
    holds: ['18']
    tags: [superseded]
    given: {sources: [bees/kitchen table meeting 2026-10-18.md]}
  - id: sabbatical
    question: "Which year is Luc's sabbatical?"
    holds: [/2031/]
    tags: [paraphrase]
    given: {sources: [luc/leave approval.eml]}
  - id: sleigh-horse
    question: "What was the name of the horse that took Tato to school?"
    holds: [Major]
    tags: [direct]
    given: {sources: [tato/stories.md]}
  - id: canopy-weight
    question: "how much weight per canopy leg does the market want"
    holds: ['35']
    tags: [direct]
    given: {sources: [bees/market rules.pdf]}
  - id: victoria-hotel
    question: "which hotel are we booked at in Victoria"
    tags: [unanswerable]
    given: {sources: []}
  - id: passport
    question: "when does my passport expire"
    tags: [unanswerable]
    given: {sources: []}
  - id: two-days-ago
    question: "Where did we go two days ago?"
    holds: [[gravel pit, toboggan*]]
    tags: [date]
    given: {sources: [daily/2026-12-27.md]}
  - id: corolla-plate
    question: "what's the plate on Felix's Corolla"
    tags: [unanswerable]
    given: {sources: []}
  - id: furosemide-dose
    question: "how much furosemide is Tato on"
    holds: ['/60 ?(mg|milligram)/']
    tags: [superseded]
    given: {sources: [tato/cardiology 2026-11-19.pdf]}
  - id: acls-expiry
    question: "when does my ACLS expire"
    holds: [2027-09-23]
    tags: [direct]
    given: {sources: [work/certs.md]}
  - id: cat-shot
    question: "when's the cat's next shot"
    holds: [2027-06-16]
    tags: [paraphrase]
    given: {sources: [people/Perogy.md]}
  - id: too-ill
    question: "who do I phone if I'm too ill to go in to work, need the number"
    holds: ['/555.?0190/']
    tags: [paraphrase]
    given: {sources: [work/3 West.md]}
  - id: stockists
    question: "Which stores carry our honey?"
    holds: [Bluestem, Halvorsen, Magpie]
    tags: [list]
    given: {sources: [bees/stockists.md]}
  - id: queens-ship
    question: "When are the queens shipping?"
    holds: [2027-05-18]
    tags: [direct]
    given: {sources: [bees/queens order.eml]}
  - id: en-winter-camp
    question: "how many students are signed up for Luc's winter camp trip"
    holds: ['46']
    tags: [language]
    given: {sources: [luc/sortie scolaire.md]}
  - id: driveway
    question: "who plows our driveway"
    holds: [[Kayla, Rempel]]
    tags: [superseded]
    given: {sources: [daily/2026-11-28.md]}
  - id: checked-bag
    question: "Do our Victoria flights include a checked bag?"
    holds: [[one checked bag, 1 checked bag, one bag, one per passenger]]
    tags: [yes-no]
    given: {sources: [inbox/flights.eml]}
  - id: harvest-2024
    question: "how many pounds did the home yard give in 2024"
    tags: [unanswerable]
    given: {sources: []}
  - id: fr-coach
    question: "Qui est l'entraîneuse de l'équipe de ringuette d'Anouk?"
    holds: [[Shauna, McIvor]]
    tags: [language]
    given: {sources: [kids/ringette.html]}
  - id: canola-owner-phone
    question: "phone number for the owner of the land the canola yard is on"
    holds: ['/555.?0128/']
    tags: [two-notes]
    given: {sources: [bees/yards.md, people/Abe Penner.md]}
  - id: dad-allergies
    question: "What is Dad allergic to?"
    holds: [sulfa, codeine]
    tags: [list]
    given: {sources: [tato/Tato.md]}
  - id: cardiologist-phone
    question: "Dr. Whitcombe's phone number"
    tags: [unanswerable]
    given: {sources: []}
  - id: generator-watts
    question: "how many watts is the generator"
    tags: [unanswerable]
    given: {sources: []}
  - id: specs-allowance
    question: "How much can we claim back for new specs?"
    holds: ['325']
    tags: [paraphrase]
    given: {sources: [luc/benefits.html]}
  - id: lift-chair
    question: "Who paid for the lift chair?"
    holds: [[Bohdan, Bo]]
    tags: [direct]
    given: {sources: [tato/expenses 2026.csv]}
  - id: anniversary-last-year
    question: "Where did we go for our anniversary last year?"
    holds: [Gimli]
    tags: [date]
    given: {sources: [daily/2025-09-13.md]}
  - id: feet-cost
    question: "How much does the woman who does Tato's feet charge?"
    holds: ['58']
    tags: [two-notes]
    given: {sources: [tato/Tato.md, people/Marisol.md]}
  - id: july-eleventh
    question: "what happened on July 11 this year"
    holds: ['/[Hh]ail/']
    tags: [date]
    given: {sources: [daily/2026-07-11.md]}
  - id: sewer-deductible
    question: "What's our deductible for sewer backup?"
    holds: ['3,500']
    tags: [direct]
    given: {sources: [house/home policy.pdf]}
  - id: piano-tuner
    question: "Who tuned the piano last time?"
    tags: [unanswerable]
    given: {sources: []}
  - id: wifi
    question: "wifi password"
    tags: [unanswerable]
    given: {sources: []}
  - id: night-premium
    question: "night premium per hour in the new agreement"
    holds: ['4.10']
    tags: [direct]
    given: {sources: [work/agreement highlights.docx]}
  - id: felix-landlord
    question: "Who is Felix's landlord?"
    tags: [unanswerable]
    given: {sources: []}
  - id: hourly-wage
    question: "What's my base hourly wage?"
    tags: [unanswerable]
    given: {sources: []}
  - id: extractor-belt
    question: "part number for the extractor drive belt"
    holds: ['/NV.?2281/']
    tags: [direct]
    given: {sources: [bees/extractor manual.html]}
  - id: chiro
    question: "What's the yearly max for chiropractor on Luc's plan?"
    tags: [unanswerable]
    given: {sources: []}
  - id: dad-housing
    question: "what does Dad pay each month to live at his place"
    holds: ['2,865']
    tags: [paraphrase]
    given: {sources: [tato/Aspen Court.md]}
  - id: creek-harvest
    question: "how many pounds did the creek yard give in 2026"
    holds: ['790']
    tags: [direct]
    given: {sources: [bees/harvest.csv]}
  - id: big-red-torque
    question: "lug torque for Big Red"
    holds: ['150']
    tags: [paraphrase]
    given: {sources: [vehicles/truck.md]}
  - id: hearing-batteries
    question: "what size batteries do Tato's hearing aids take"
    holds: ['312']
    tags: [direct]
    given: {sources: [tato/hearing aids.txt]}
  - id: boat
    question: "What's the boat's registration number?"
    tags: [unanswerable]
    given: {sources: []}
  - id: costume
    question: "what do I still need to buy for Anouk's dance costume"
    holds: [boots, beads, ribbon*]
    tags: [list]
    given: {sources: [kids/dance costume.txt]}
  - id: fr-mortgage
    question: "C'est quoi le taux de notre hypothèque?"
    holds: ['/4[.,]39/']
    tags: [language]
    given: {sources: [money/accounts.md]}
