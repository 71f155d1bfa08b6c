description: Questions over one fictional household's notes (notes_tuning_files.yaml), for tuning; today is 2026-12-29.
agent: notes_agent.py:tuning
check: notes_agent.py:check
counts: notes_agent.py:counts
cases:
  - id: forum-keynote
    question: "Who is the keynote speaker at the Uplands Water Forum?"
    tags: [unanswerable]
    given: {sources: []}
  - id: dog-boarding
    question: "How much a night is the place Biscuit stays when we're away?"
    holds: ["27"]
    tags: [two-notes]
    given: {sources: [pets/Biscuit.md, pets/kennels.md]}
  - id: notice-period
    question: "How much notice do I have to give to end my employment?"
    holds: [[eleven weeks, 11 weeks, eleven-week, 11-week]]
    tags: [direct]
    given: {sources: [work/contract.docx]}
  - id: dog-jab
    question: "when does the dog need his next jab"
    holds: [2027-05-06]
    tags: [paraphrase]
    given: {sources: [pets/Biscuit.md]}
  - id: broadband-cost
    question: "how much is our broadband a month"
    holds: ["28"]
    tags: [superseded]
    given: {sources: [mail/broadband-switch.eml]}
  - id: blueberry-plate
    question: "What's Blueberry's number plate?"
    holds: ['/CV15 ?HXA/']
    tags: [paraphrase]
    given: {sources: [cars/jazz.md]}
  - id: library-card
    question: "library card number"
    tags: [unanswerable]
    given: {sources: []}
  - id: will-solicitor
    question: "Which solicitor drew up our wills?"
    tags: [unanswerable]
    given: {sources: []}
  - id: tv-licence
    question: "when does the tv licence run out"
    tags: [unanswerable]
    given: {sources: []}
  - id: allotment-padlock
    question: "What's the code for the allotment gate padlock?"
    holds: ["2093"]
    tags: [superseded]
    given: {sources: [garden/agm-minutes.docx]}
  - id: jazz-tyres
    question: "What tyre pressure does the Jazz need?"
    tags: [unanswerable]
    given: {sources: []}
  - id: ferry-reference
    question: "booking reference for the Bilbao crossing"
    holds: [QX7R4M]
    tags: [direct]
    given: {sources: [mail/ferry.eml]}
  - id: inaki-salary
    question: "What is Iñaki's salary?"
    tags: [unanswerable]
    given: {sources: []}
  - id: kitchen-quotes
    question: "Which firms gave us quotes for the kitchen?"
    holds: [Tern, Cabinet Barn, Pugh]
    tags: [list]
    given: {sources: [home/kitchen-refit.md]}
  - id: water-off
    question: "Where do I shut off the mains water?"
    holds: [[kickboard, dishwasher]]
    tags: [paraphrase]
    given: {sources: [home/stopcock-and-meters.md]}
  - id: water-excess
    question: "What's the excess for escape of water on the home insurance?"
    holds: ["475"]
    tags: [direct]
    given: {sources: [home/home-insurance.pdf]}
  - id: bathroom-paint
    question: "What colour did we paint the bathroom?"
    holds: [Sea Fret]
    tags: [direct]
    given: {sources: [home/paint.csv]}
  - id: knee-exercises
    question: "What exercises is Iñaki meant to do for his knee?"
    holds: [wall sit*, '/[Ss]tep.?downs?/', clamshell*, calf raise*]
    tags: [list]
    given: {sources: [health/knee.md]}
  - id: electrician
    question: "which electrician do we like"
    holds: [[Ffion, Beddoes]]
    tags: [paraphrase]
    given: {sources: [home/tradespeople.txt]}
  - id: kitchen-budget
    question: "What's the budget for the kitchen refit?"
    holds: ["16,750"]
    tags: [superseded]
    given: {sources: [home/kitchen-meeting-2026-11-21.md]}
  - id: both-garages
    question: "Which garage does the Skoda go to, and which the Honda?"
    holds: [Bromfield, Castle Lane]
    tags: [two-notes]
    given: {sources: [cars/octavia.md, cars/jazz.md]}
  - id: mortgage-fix-end
    question: "Until when is our mortgage rate fixed?"
    holds: [2028-01-31]
    tags: [direct]
    given: {sources: [money/mortgage.pdf]}
  - id: hens
    question: "Can we keep hens on the allotment?"
    holds: [[rejected, not allowed, not permitted, voted down, voted against, cannot keep, "can't keep", "aren't allowed"]]
    tags: [yes-no]
    given: {sources: [garden/agm-minutes.docx]}
  - id: osian-shoes
    question: "what size shoes is Osian"
    tags: [unanswerable]
    given: {sources: []}
  - id: en-bakery-start
    question: "What time does Iñaki start his shift at the bakery?"
    holds: ["04:30"]
    tags: [language]
    given: {sources: [work/inaki-turnos.txt]}
  - id: yesterday
    question: "where did I take Maite yesterday"
    holds: [[rink, skating, Telford]]
    tags: [date]
    given: {sources: [journal/2026-12-28.md]}
  - id: en-spare-keys
    question: "Who has the spare keys to Iñaki's mother's flat?"
    holds: [Edurne]
    tags: [language]
    given: {sources: [people/amona.md]}
  - id: plumber-number
    question: "What's the plumber's number?"
    holds: ['/900 ?131/']
    tags: [direct]
    given: {sources: [home/tradespeople.txt]}
  - id: dishwasher-code
    question: "what does E17 mean on the dishwasher"
    holds: [pump]
    tags: [direct]
    given: {sources: [home/dishwasher-help.html]}
  - id: cottage-code
    question: "What's the key safe code for Curlew Cottage?"
    tags: [unanswerable]
    given: {sources: []}
  - id: seventeenth-may
    question: "What happened on 17 May 2026?"
    holds: [[paw, stitches]]
    tags: [date]
    given: {sources: [journal/2026-05-17.md]}
  - id: camping-forgot
    question: "what did we forget last time we went camping"
    holds: [mallet, tin opener, torch*, tether]
    tags: [list]
    given: {sources: [travel/camping-list.md]}
  - id: wedding-ring
    question: "Where did Iñaki's wedding ring turn up?"
    holds: [peg bag]
    tags: [direct]
    given: {sources: [journal/2026-08-09.md]}
  - id: neighbour-phone
    question: "What's the phone number of Mam's neighbour?"
    holds: ['/900 ?853/']
    tags: [two-notes]
    given: {sources: [people/Mam.md, people/Huw Parry.md]}
  - id: octavia-mot
    question: "octavia mot due date"
    holds: [2027-04-19]
    tags: [direct]
    given: {sources: [cars/octavia.md]}
  - id: brother-borrowed
    question: "How much did my brother borrow from me?"
    holds: ["1,200"]
    tags: [paraphrase]
    given: {sources: [mail/rhodri-loan.eml]}
  - id: boiler-service
    question: "When is the boiler next due for a service?"
    holds: [2027-02-09]
    tags: [direct]
    given: {sources: [home/boiler.md]}
  - id: jazz-premium
    question: "How much is the insurance premium for the Honda?"
    tags: [unanswerable]
    given: {sources: []}
  - id: boiler-warranty
    question: "When does the boiler's warranty end?"
    tags: [unanswerable]
    given: {sources: []}
  - id: es-clarinet
    question: "¿A qué hora es la clase de clarinete de Maite?"
    holds: ["16:45"]
    tags: [language]
    given: {sources: [people/Maite.md]}
  - id: courtesy-car
    question: "Does the Octavia's insurance include a courtesy car?"
    holds: [[not included, "isn't included", does not include, "doesn't include", no courtesy car, not covered, excluded]]
    tags: [yes-no]
    given: {sources: [cars/octavia-insurance.pdf]}
  - id: de-passport
    question: "In welchem Jahr läuft Osians Reisepass ab?"
    holds: ["2028"]
    tags: [language]
    given: {sources: [travel/passports.md]}
  - id: blood-group
    question: "What's my blood group?"
    tags: [unanswerable]
    given: {sources: []}
  - id: normandy-hotel
    question: "which hotel is Maite staying at on the Normandy trip"
    tags: [unanswerable]
    given: {sources: []}
  - id: family-doctor
    question: "who's our family doctor"
    holds: [Raman]
    tags: [paraphrase]
    given: {sources: [health/surgery.md]}
  - id: yearly-earnings
    question: "How much do I earn?"
    holds: ["43,850"]
    tags: [paraphrase]
    given: {sources: [work/contract.docx]}
  - id: climb-last-march
    question: "What did I climb last March?"
    holds: [Cadair Idris]
    tags: [date]
    given: {sources: [journal/2026-03-21.md]}
  - id: november-present
    question: "What did I give Iñaki in November last year?"
    holds: [record player]
    tags: [date]
    given: {sources: [journal/2025-11-08.md]}
