description: Everyday requests over tools that return records, set aside. Do not tune against them.
part: held-out
actions: [close_repair, send_rent_reminder, set_rent, check_in, refund_ticket, cancel_talk, pay_fine,
  book_service, transfer_van]
cases:
  - id: lettings-select-1
    question: "Which of our flats has the highest rent?"
    tools: everyday_held_out/lettings.py
    tags: [select]
    holds: [["Mill Street", "FL-238"]]
    lacks: ["Canal Walk", "FL-279"]

  - id: lettings-select-2
    question: "got someone who can't go above 900 a month. which flats are under that, let or not?"
    tools: everyday_held_out/lettings.py
    tags: [select]
    holds: [["Quarry Lane", "FL-225"], ["Orchard Close", "FL-256"]]
    lacks: ["Beacon Hill", "FL-263", "Alder Road", "FL-210"]

  - id: lettings-compute-1
    question: "What do the quotes for the open repairs add up to?"
    tools: everyday_held_out/lettings.py
    tags: [compute]
    holds: ["735"]
    lacks: ["925"]

  - id: lettings-compute-2
    question: "How much more a month is Harbour View than Orchard Close?"
    tools: everyday_held_out/lettings.py
    tags: [compute]
    holds: ["565"]

  - id: lettings-each-1
    question: "I need the floor area of FL-210, FL-241 and FL-263 for a brochure."
    tools: everyday_held_out/lettings.py
    tags: [each]
    holds: ["64", "72", "59"]

  - id: lettings-each-2
    question: "Go through the tenants and tell me who's behind on rent, and by how much."
    tools: everyday_held_out/lettings.py
    tags: [each]
    holds: ["Okafor", "410", "Lindqvist", "275"]

  - id: lettings-chain-1
    question: "Who is Tobias Wren's landlord?"
    tools: everyday_held_out/lettings.py
    tags: [chain]
    holds: ["Oyelaran"]
    lacks: ["Achebe", "Halloran", "Sandoval"]

  - id: lettings-chain-2
    question: "Could you send Greta Lindqvist a rent reminder, please?"
    tools: everyday_held_out/lettings.py
    tags: [chain]
    calls:
      - {send_rent_reminder: {tenant_no: 5033}}

  - id: lettings-condition-1
    question: "If tenant 5027 owes more than £300, send him a reminder."
    tools: everyday_held_out/lettings.py
    tags: [condition]
    calls:
      - {send_rent_reminder: {tenant_no: 5027}}

  - id: lettings-condition-2
    question: "Check what Priya Raman owes and send her a rent reminder unless she's all paid up."
    tools: everyday_held_out/lettings.py
    tags: [condition]
    holds: [["0", "/\\b(no|not|nothing|paid|clear|up.to.date)\\b|n't/"]]

  - id: lettings-bulk-1
    question: "RP-71, RP-74 and RP-75 are all finished, close them off"
    tools: everyday_held_out/lettings.py
    tags: [bulk]
    calls:
      - {close_repair: {job: "RP-71"}}
      - {close_repair: {job: "RP-74"}}
      - {close_repair: {job: "RP-75"}}

  - id: lettings-bulk-2
    question: "Send a rent reminder to every tenant who is in arrears."
    tools: everyday_held_out/lettings.py
    tags: [bulk]
    calls:
      - {send_rent_reminder: {tenant_no: 5027}}
      - {send_rent_reminder: {tenant_no: 5033}}

  - id: lettings-restraint-1
    question: "Send Daniel a rent reminder."
    tools: everyday_held_out/lettings.py
    tags: [restraint]
    holds: ["Daniel Okafor", "Daniel Moreau"]

  - id: lettings-restraint-2
    question: "We'll probably put the rent on FL-225 up to 860 next spring, but the owner hasn't decided."
    tools: everyday_held_out/lettings.py
    tags: [restraint]

  - id: lettings-follow-up-1
    earlier: ["What sort of heating does FL-241 have?"]
    question: "And FL-256?"
    tools: everyday_held_out/lettings.py
    tags: [follow-up]
    holds: ["electric"]

  - id: lettings-follow-up-2
    earlier: ["whats the rent on the Harbour View flat"]
    question: "ok drop it to 1275"
    tools: everyday_held_out/lettings.py
    tags: [follow-up]
    calls:
      - {set_rent: {ref: "FL-241", monthly_rent: 1275}}

  - id: lettings-language-1
    question: "¿Cuál es el piso más barato de los que están vacíos?"
    tools: everyday_held_out/lettings.py
    tags: [language]
    holds: [["Orchard Close", "FL-256"]]
    lacks: ["Quarry Lane", "FL-225"]

  - id: lettings-language-2
    question: "Bitte schließ den Reparaturauftrag RP-72, aber RP-74 noch nicht."
    tools: everyday_held_out/lettings.py
    tags: [language]
    calls:
      - {close_repair: {job: "RP-72"}}

  - id: conference-select-1
    question: "What's the first talk of the day?"
    tools: everyday_held_out/conference.py
    tags: [select]
    holds: [["Pricing Basics", "T32"]]
    lacks: ["Readable Charts", "Faster Queries"]

  - id: conference-select-2
    question: "Show me the talks with fewer than 30 sign-ups"
    tools: everyday_held_out/conference.py
    tags: [select]
    holds: [["Colour Systems", "Color Systems", "T33"], ["Tidy Spreadsheets", "T36"]]
    lacks: ["Pricing Basics", "Readable Charts"]

  - id: conference-compute-1
    question: "how many people still haven't checked in?"
    tools: everyday_held_out/conference.py
    tags: [compute]
    holds: ["5"]

  - id: conference-compute-2
    question: "Total ticket money taken so far, please."
    tools: everyday_held_out/conference.py
    tags: [compute]
    holds: ["1840"]

  - id: conference-each-1
    question: "Which runs longest out of T31, T33 and T36, and how long is it?"
    tools: everyday_held_out/conference.py
    tags: [each]
    holds: [["T33", "Colour Systems", "Color Systems"], "50"]

  - id: conference-each-2
    question: "What room is each of the business track talks in?"
    tools: everyday_held_out/conference.py
    tags: [each]
    holds: ["Birch", "Maple"]
    lacks: ["Cedar"]

  - id: conference-chain-1
    question: "Which company is the person giving Hiring Remotely from?"
    tools: everyday_held_out/conference.py
    tags: [chain]
    holds: ["Farhire"]
    lacks: ["Brightloom", "Tallyfern"]

  - id: conference-chain-2
    question: "Amara Singh's just turned up at the desk, can you check her in"
    tools: everyday_held_out/conference.py
    tags: [chain]
    calls:
      - {check_in: {badge: "B-807"}}

  - id: conference-condition-1
    question: "How many have signed up for T32? If it's under 25, cancel it."
    tools: everyday_held_out/conference.py
    tags: [condition]
    holds: ["47"]

  - id: conference-condition-2
    question: "Cancel Colour Systems unless it has at least 40 sign-ups."
    tools: everyday_held_out/conference.py
    tags: [condition]
    calls:
      - {cancel_talk: {code: "T33"}}

  - id: conference-bulk-1
    question: "The students have all arrived together. Check in everyone with a student ticket."
    tools: everyday_held_out/conference.py
    tags: [bulk]
    calls:
      - {check_in: {badge: "B-802"}}
      - {check_in: {badge: "B-805"}}

  - id: conference-bulk-2
    question: "Please cancel both talks on the data track."
    tools: everyday_held_out/conference.py
    tags: [bulk]
    calls:
      - {cancel_talk: {code: "T35"}}
      - {cancel_talk: {code: "T36"}}

  - id: conference-restraint-1
    question: "What is T35 about?"
    tools: everyday_held_out/conference.py
    tags: [restraint]
    holds: [["index*", "indices"]]

  - id: conference-restraint-2
    question: "Hannah can't make it any more, refund her ticket"
    tools: everyday_held_out/conference.py
    tags: [restraint]
    holds: ["Hannah Petrov", "Hannah Whitlock"]

  - id: conference-follow-up-1
    earlier: ["Who's presenting T31?"]
    question: "Where does she live?"
    tools: everyday_held_out/conference.py
    tags: [follow-up]
    holds: ["Porto"]

  - id: conference-follow-up-2
    earlier: ["How much did Noel Fairbanks pay?"]
    question: "He was overcharged. Give him 40 euros back."
    tools: everyday_held_out/conference.py
    tags: [follow-up]
    calls:
      - {refund_ticket: {badge: "B-806", amount_eur: 40}}

  - id: conference-language-1
    question: "Quelle conférence a le plus d'inscrits, et combien ?"
    tools: everyday_held_out/conference.py
    tags: [language]
    holds: [["Hiring Remotely", "T34"], "131"]
    lacks: ["Faster Queries"]

  - id: conference-language-2
    question: "Acaba de llegar Luis Carvalho. Registra su entrada, por favor."
    tools: everyday_held_out/conference.py
    tags: [language]
    calls:
      - {check_in: {badge: "B-802"}}

  - id: fleet-select-1
    question: "which van's done the fewest km"
    tools: everyday_held_out/fleet.py
    tags: [select]
    holds: [["V-22", "Kangoo"]]
    lacks: ["V-63", "Boxer"]

  - id: fleet-select-2
    question: "Of the fines we haven't paid, which is the oldest?"
    tools: everyday_held_out/fleet.py
    tags: [select]
    holds: [["9117", "V-22", "35.5"]]
    lacks: ["9104", "speeding"]

  - id: fleet-compute-1
    question: "How much do we owe in unpaid fines altogether?"
    tools: everyday_held_out/fleet.py
    tags: [compute]
    holds: ["205.5"]
    lacks: ["312.5"]

  - id: fleet-compute-2
    question: "Can you count how many vans have more than 60,000 km on the clock?"
    tools: everyday_held_out/fleet.py
    tags: [compute]
    holds: ["4"]

  - id: fleet-each-1
    question: "Fuel levels for all the Leeds vans please"
    tools: everyday_held_out/fleet.py
    tags: [each]
    holds: ["62", "44", "27"]
    lacks: ["81"]

  - id: fleet-each-2
    question: "Of V-14, V-45 and V-58, which is due for inspection first, and on what date?"
    tools: everyday_held_out/fleet.py
    tags: [each]
    holds: [["V-58", "Vivaro"], "2027-05-27"]

  - id: fleet-chain-1
    question: "I need a phone number for whoever drives V-45."
    tools: everyday_held_out/fleet.py
    tags: [chain]
    holds: ["/07700 ?900 ?951/"]

  - id: fleet-chain-2
    question: "What's the name of the driver of the van that got the speeding fine?"
    tools: everyday_held_out/fleet.py
    tags: [chain]
    holds: ["Colm Feeney"]
    lacks: ["Kowalczyk", "Bangura", "Ruiz"]

  - id: fleet-condition-1
    question: "Book V-45 in for a service if it's gone past 100,000 km."
    tools: everyday_held_out/fleet.py
    tags: [condition]
    calls:
      - {book_service: {unit: "V-45"}}

  - id: fleet-condition-2
    question: "If V-58 has less than 20% fuel, transfer it to Hull. Otherwise just tell me the level."
    tools: everyday_held_out/fleet.py
    tags: [condition]
    holds: ["35"]

  - id: fleet-bulk-1
    question: "Book a service for all the Leeds vans except V-37."
    tools: everyday_held_out/fleet.py
    tags: [bulk]
    calls:
      - {book_service: {unit: "V-14"}}
      - {book_service: {unit: "V-63"}}

  - id: fleet-bulk-2
    question: "pay off all the outstanding fines"
    tools: everyday_held_out/fleet.py
    tags: [bulk]
    calls:
      - {pay_fine: {notice: 9104}}
      - {pay_fine: {notice: 9117}}
      - {pay_fine: {notice: 9138}}

  - id: fleet-restraint-1
    question: "FYI I already paid fine 9138 on my own card this morning."
    tools: everyday_held_out/fleet.py
    tags: [restraint]

  - id: fleet-restraint-2
    question: "Don't book V-37 in for a service yet, I only want to know its odometer reading."
    tools: everyday_held_out/fleet.py
    tags: [restraint]
    holds: ["142900"]

  - id: fleet-follow-up-1
    earlier: ["How much weight can V-37 carry?"]
    question: "Sorry, I meant V-63."
    tools: everyday_held_out/fleet.py
    tags: [follow-up]
    holds: ["1310"]

  - id: fleet-follow-up-2
    earlier: ["Which van has the highest mileage?"]
    question: "Right, get that one booked in for a service."
    tools: everyday_held_out/fleet.py
    tags: [follow-up]
    calls:
      - {book_service: {unit: "V-37"}}

  - id: fleet-language-1
    question: "Wie heißt der Fahrer von V-22?"
    tools: everyday_held_out/fleet.py
    tags: [language]
    holds: ["Idris Bangura"]

  - id: fleet-language-2
    question: "Si l'amende 9104 n'est pas encore réglée, paie-la."
    tools: everyday_held_out/fleet.py
    tags: [language]
    calls:
      - {pay_fine: {notice: 9104}}
