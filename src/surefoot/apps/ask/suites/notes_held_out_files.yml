# Set aside: do not read while tuning. The folder for notes-held-out.yaml: relative path -> text.
README.txt: |
  Desmond's stuff. Loosely sorted.

  Shop = the piano business. House, Vehicles, Medical = what they say. Daily = log, when I remember. Katrin drops things in here too, sometimes in German. Anything that came on paper is in Scans and the original is probably in the gray filing cabinet.
numbers.txt: |
  NUMBERS (also on the fridge)

  Katrin cell 218-555-0142
  Katrin at the dialysis unit 218-555-0177, ask for the charge nurse
  Lena cell 218-555-0119
  Dad's room 218-555-0163
  shop line 218-555-0108
  plow guy (Arlo) 218-555-0191
  power outage 218-555-0150
  septic, Northwoods Pumping 218-555-0134
scratch.txt: |
  felt samples - ask about the 14 lb
  gutter heat cable 60 ft??
  movie K wanted: the one with the lighthouse keeper's sister
  owe Pete lunch
  porch screen 31 1/2 x 58
  why does the freezer tick
  call back lady w/ the spinet, did not get her name
this week.md: |
  ## week of dec 28

  - [x] deposit checks
  - [ ] count parts inventory before the 31st
  - [ ] tree out to the brush pile
  - [ ] rake snow off the porch roof
  - [ ] pick up herring for new year's
  - [ ] Lena's laundry OUT of the dryer
  - [ ] sharpen auger
House/furnace.txt: |
  furnace - Borealis 96, propane, put in 2017
  filter 16x25x4, MERV 11, swap in October and February
  tank is 500 gal, leased from Arrowhead Propane. call when gauge hits 30%
  prebuy this winter 1.89/gal, 700 gal

  three blinks = pressure switch = go knock the ice off the intake pipe
House/well and septic.txt: |
  Well is 212 ft, pump replaced 2021. Pressure tank in the crawlspace. Water test June 2026: no bacteria, iron high as always. Softener takes 2 bags a month.

  Septic last pumped Sept 16 2025, $340. Every three years. Lid is 14 paces from the back steps toward the big birch, under the flat rock.
House/wifi.txt: |
  house network: LoonCall
  guest network: LoonCall-Guest, password maple-otter-62
  shop network is named TruePitch-Shop

  Router is on the pantry top shelf. If the garage drops, unplug the little white bridge in the upstairs window, count to 20. Provider is Lakehead Co-op, $74/mo.
House/leaving in winter.md: |
  # before leaving the house for more than 2 nights in winter

  1. thermostat to 55
  2. well pump breaker off
  3. open the cabinet doors under the sinks
  4. unplug the coffee maker
  5. tell Arlo so he still plows

  Learned the hard way, January 2025. Do not skip any.
House/sauna build.md: |
  ---
  tags: [project]
  date: 2026-04-12
  aliases: [sweat shack]
  ---
  # Sauna

  8x12, behind the woodshed. Budget $7,500.

  | part | est |
  |---|---|
  | piers + framing | 1,900 |
  | cedar | 2,300 |
  | stove + chimney | 2,450 |
  | roof, door, misc | 850 |

  No permit needed under 200 sq ft, per Wanda at the township. [[Pete]] will help with rafters. Top bench 44 in. off the floor.
House/appliances.csv: |
  item,brand,bought,price_usd,warranty_until,store
  refrigerator,Norcrest,2025-02-08,1349,2027-02-08,Maki Appliance
  washer,Tidewell,2025-07-19,729,2028-07-19,Maki Appliance
  chest freezer,Norcrest,2026-09-05,415,2027-09-05,Farm Depot
  snowblower,Drifthog,2025-11-01,1180,2028-11-01,Farm Depot
  water heater,Calder,2026-01-23,1560,2032-01-23,Sundberg Plumbing
House/snowblower quick start.html: |
  <!doctype html><html><head><meta charset="utf-8"><title>Drifthog 28 Quick Start</title><script>var cart=[];</script></head>
  <body><header><a href="https://drifthog.example">Drifthog</a> Shop Parts Dealers Sign in</header>
  <main><h2>Drifthog 28 two-stage snowblower</h2>
  <p>Use fresh unleaded fuel without ethanol. The engine takes 20&nbsp;oz of <strong>5W-30</strong> synthetic oil.</p>
  <ol><li>Set choke to full.</li><li>Press the primer three times.</li><li>Pull the cord or press the starter.</li></ol>
  <p>If the auger stops turning, check the shear pins (part SP-7716). Never replace them with ordinary bolts.</p></main>
  <aside>Customers also bought: drift cutters, cab, mat</aside></body></html>
House/trash.txt: |
  Hauler is Gunderson Sanitation. Pickup Monday, cans at the road by 6:30. Recycling every other week. $96 a quarter.
  Don't put it out the night before April through November, bear.
  Paint and batteries go to the county site, Saturdays only.
House/firewood.txt: |
  2025: 4 cords from Toivo, $240 a cord, birch, a bit green
  2026: 5 cords from Toivo, $265 a cord, maple and oak, delivered Aug 22

  Burn the left bay first. Chimney cleaned in September, did it myself, about a coffee can of creosote.
Vehicles/tacoma.txt: |
  2016 Toyota Tacoma (work truck)
  plate KRT 482
  tabs due in May
  oil 0W-20, 6.2 qt, last changed at 151,300
  snow tires on Nov 7
  lug nuts 83 ft-lb
  spare key in the coffee can over the shop door

  frame has some rust by the rear spring hanger, Gus says watch it
Vehicles/forester.txt: |
  2021 Subaru Forester (Katrin's), a.k.a. the Pickle
  plate 7NB 915
  tabs due in October
  oil last changed at 62,850
  battery replaced Jan 2026

  loan with Iron Range Credit Union, $318/mo, last payment August 2027
  chip in the windshield low on the passenger side, hasn't spread
Vehicles/canoe and trailer.md: |
  Canoe: 17 ft kevlar, 44 lb, bought used from an outfitter in 2019. Registration sticker good through 2027.

  Utility trailer: 5x10, takes a 2 inch ball. Bearings repacked in April. Left tail light works if you kick it. Piano skid board and straps live in it.
Scans/auto policy.pdf: |
  NORTH SHORE CASUALTY COMPANY
  Personal Auto Declarations
  Policy PA-6620417
  Named insureds: Desmond Achterberg and Katrin Achterberg
  Policy period: September 1, 2026 to March 1, 2027
  Listed driver: Lena Achterberg (student away at school)
  ---
  Vehicle 1: 2016 Toyota Tacoma, business use
  Collision deductible $1,000. Six-month premium $588.
  Vehicle 2: 2021 Subaru Forester, commuting
  Collision deductible $650. Six-month premium $642.
  ---
  Both vehicles carry full glass coverage with no deductible. Towing is reimbursed up to
  $125 per disablement. Tools and customer property carried in a vehicle are
  not covered by this policy. To report a claim call 218-555-0186.
Scans/shop lease.pdf: |
  COMMERCIAL LEASE
  This lease is made on February 10, 2025 between Ore Dock Properties LLC (Landlord) and
  Desmond Achterberg, doing business as True Pitch Piano Service (Tenant).

  1. Premises. Landlord leases to Tenant Unit 6 of the Cannery Building, Port Ansel,
  Minnesota, about 900 square feet, together with shared use of the loading dock and
  freight elevator and two parking spaces on the north side.

  2. Term. The term begins on March 1, 2025 and ends on February 29, 2028. Tenant may
  renew for one further term of three years by giving written notice no later than
  120 days before the term ends.

  3. Rent. Tenant shall pay rent of $840 per month, due on the first day of the month.
  Landlord may adjust the rent once in each calendar year after the first on thirty days
  written notice. Rent received after the fifth day carries a late fee of $45.
  ---
  4. Deposit. Upon signing, Tenant has paid to Landlord a security deposit in the sum of
  $1,275, which shall be returned within three weeks after Tenant vacates, less the cost
  of repairing any damage beyond ordinary wear.

  5. Use. The premises shall be used for the repair, storage and sale of musical
  instruments and for no other purpose. Spraying of lacquer is prohibited anywhere in
  the building. Power tools shall not be run before seven in the morning or after nine
  at night. Solvents must be kept in a closed metal cabinet.

  6. Utilities. Landlord provides heat, water and snow removal. Tenant pays for
  electricity, which is separately metered, and for any telephone or internet service.
  Landlord shall keep the unit at no less than sixty degrees during the heating season.

  7. Repairs. Landlord maintains the roof, outside walls, elevator and heating plant.
  Tenant maintains the interior, including lamps and door hardware, and shall make no
  alterations without consent in writing.
  ---
  8. Insurance. Tenant shall carry general liability insurance of at least one million
  dollars and shall name Landlord as an additional insured. Landlord is not responsible
  for loss of instruments belonging to Tenant or to customers of Tenant.

  9. Assignment. Tenant may not assign this lease or sublet any part of the premises.

  10. Entry. Landlord may enter on one day's notice, or at any time in an emergency.

  11. Default. If rent remains unpaid for twenty days after written demand, Landlord may
  end this lease and recover possession as the law allows.

  Signed: Marguerite Sayles for Landlord. Desmond Achterberg, Tenant.
Scans/property tax 2026.pdf: |
  Sawtooth County Auditor
  2026 Property Tax Statement
  Parcel 41-0273-00960, 5820 Tamarack Spur Road
  Classification: residential homestead
  Estimated market value: $286,400
  Total tax for 2026: $3,118
  ---
  First half, $1,559, is due May 15. Second half, $1,559, is due October 15.
  Our records show that your taxes are not paid through an escrow account. Late payments
  are subject to a penalty. Make checks payable to the County Auditor.
Scans/term life.pdf: |
  PRAIRIE LANTERN LIFE
  Policy Summary
  Insured: Katrin Achterberg
  Policy number: TL-209954
  Plan: twenty-year level term, issued June 3, 2014
  Death benefit: $350,000
  Monthly premium: $31.40
  ---
  Primary beneficiary: Desmond Achterberg, spouse. Contingent beneficiaries: Lena and
  Jonas Achterberg in equal shares. This policy has no cash value. A grace period of
  31 days is allowed for each premium after the first.
Shop/rates.md: |
  ---
  date: 2025-01-06
  tags: [shop]
  ---
  # Rates

  - standard tuning $145
  - pitch raise, add $60
  - repairs $80/hr
  - pre-purchase inspection $95
  - humidity system installed $620
  - travel free within 25 miles, then 70 cents a mile

  Churches and schools get 10% off. No player pianos. No birdcage actions, life is short.
Shop/customer letter fall 2026.docx: |
  # True Pitch Piano Service
  September 14, 2026
  Dear friends and customers,
  For the first time in almost two years I am changing a price. From October 1, a standard tuning is $170. All my other rates stay where they are.
  Heating season is hard on pianos. Try to keep the room near 42 percent humidity, and keep the instrument away from the wood stove.
  Thank you for trusting me with your instruments.
  Desmond
Shop/customers.csv: |
  customer,piano,last_tuned,interval_months,remarks
  Bethany Lutheran,Hallberg 7 ft grand,2026-12-10,4,key from office
  Mrs. Oyelaran,Kessler upright,2026-10-02,6,parrot bites
  Port Ansel High School,Brandt studio x3,2026-08-27,6,needs PO number
  Dr. Whitcomb,Aurelian baby grand,2026-05-14,12,shoes off
  The Breakwater Inn,Kessler grand,2026-11-19,3,mornings only
  Tran family,Lindell console,2026-03-09,12,sticky F sharp
Shop/whitcomb rebuild.md: |
  # 1924 Aurelian, Whitcomb's mother's (the second piano, not the one at his house)

  serial 88417
  quoted 11,400, he's paid 4,000 down

  done: teardown, soundboard shimmed, plate refinished
  left: restring, hang hammers, regulate, voice

  Promised for April 16, 2027, granddaughter's recital. Bass strings are coming from [[suppliers|Voss]]. Keep the original ivories.
Shop/suppliers.md: |
  # suppliers

  **Voss Stringworks** - bass strings. Talk to Imelda, 218-555-0126. Send paper patterns. 5 weeks.

  **Keystone Felt & Action** - hammers, damper felt. Talk to Ray. Acct 30771. Free freight over $300.

  **Two Bears Moving** - grands and anything with stairs. $425 local, want a week's warning.
Shop/guild meeting 2026-11-10.md: |
  Technicians' guild, north chapter, Nov 10, at Sunniva's shop. 8 there.

  - dues going to $210
  - Sunniva demoed key bushing with hot hide glue
  - Walt retiring in June, wants someone to take his Iron Range customers
  - spring seminar budget $1,800
  - I got volunteered to teach the February session on splicing strings
  - Marcus brings food next time
Shop/taxes.txt: |
  CPA: Noreen Halvorsen, wants everything by Feb 20

  quarterly estimates 2026: fed 2,150 / state 640
  paid Apr, Jun, Sep. last one due Jan 15

  business miles 2025: 14,212
  parts are taxable, tuning labor isn't
  keep the receipts OUT of the truck door pocket
Shop/shop budget 2027.csv: |
  category,annual_usd,comment
  parts and strings,6200,more if a second rebuild comes in
  tools,1500,new tuning lever
  advertising,480,symphony program only
  truck fuel,3300,
  liability insurance,910,
  training,1250,national convention
Mail/rent notice.eml: |
  From: Marguerite Sayles <msayles@oredock.example>
  To: desmond@truepitch.example
  Date: Fri, 29 May 2026 09:20:00 -0500
  Subject: Unit 6

  Hi Desmond,

  As I warned you in the hallway, heating costs have caught up with us. Starting July 1 the rent on Unit 6 will be $895 a month. Everything else stays the same. Please update your automatic payment.

  The freight elevator will be down for inspection on June 9.

  Marguerite
Mail/flights.eml: |
  From: Meridian Air <itinerary@meridianair.example>
  To: katrin@example.com
  Date: Sat, 07 Nov 2026 18:02:00 -0600
  Subject: Your trip to Hamburg

  Confirmation code: HB93TK
  Travelers: Katrin, Desmond and Jonas Achterberg

  June 12, 2027: MR 604 leaves Minneapolis 3:25 PM, connect in Reykjavik, arrives Hamburg June 13
  July 1, 2027: MR 611 leaves Hamburg 11:10 AM

  One checked bag each, up to 50 lb. Seats are assigned at check-in. Total charged: $3,924.60.
Mail/von Mama.eml: |
  From: Hannelore Petersen <hannelore@example.com>
  To: katrin@example.com
  Date: Sun, 06 Dec 2026 16:45:00 +0100
  Subject: Mein Achtzigster

  Liebe Katrin,

  nun steht es fest: Wir feiern meinen Geburtstag am 19. Juni im Gasthof Deichkrone. Ich habe 46 Gäste eingeladen. Bitte keine Geschenke, aber Desmond soll etwas auf dem Klavier spielen. Onkel Uwe holt euch vom Flughafen ab.

  Bringst du mir wieder Wildreis mit?

  Deine Mama
Mail/hockey schedule change.eml: |
  From: Coach Brandvold <bantams@portanselhockey.example>
  To: desmond@truepitch.example
  Date: Mon, 30 Nov 2026 20:11:00 -0600
  Subject: New ice time

  Parents,

  We lost our slot to the figure skaters. Starting this week and for the rest of the season, Bantam practice is Tuesdays and Thursdays at 7:40 PM. Same rink. Please have them dressed ten minutes early. Neck guards are mandatory, no exceptions.

  Coach B
Mail/campsite.eml: |
  From: Border Lakes Permits <permits@borderlakes.example>
  To: desmond@truepitch.example
  Date: Wed, 28 Jan 2026 09:06:00 -0600
  Subject: Permit reserved

  Your overnight paddle permit 5518-302 is reserved for entry on August 11, 2026 at Little Heron Lake. Group size: 3. Watercraft: 1. Fees paid: $54.

  Pick up the permit in person at the ranger station. Cans and glass bottles are not allowed.
Mail/re accordion.eml: |
  From: Pete Lahti <pete@example.com>
  To: desmond@truepitch.example
  Date: Thu, 15 Oct 2026 12:34:00 -0500
  Subject: Re: squeezebox

  Sold, then. I'll give you 375 for the accordion and you never mention my playing. Cash on Friday. I still have your extension ladder and I'm keeping it until my gutters are done.

  > It's just sitting in the closet. Make me an offer.
Family/jonas.md: |
  ---
  aliases: [Jo-Jo, the boy]
  date: 2026-09-20
  ---
  Jonas, b. March 2, 2012. 9th grade.

  hockey: Bantam, defense, #27. practice Tues + Thurs 5:15 PM at Harbor Arena
  skates: 8.5, hollow 5/8
  season fee 1,150, paid
  braces: Dr. Pruitt, should come off next August
  locker combo he keeps forgetting: 12-34-08

  Algebra is shaky. Tutor is [[Mrs Vang]].
Family/lena.md: |
  Lena, b. July 29, 2007. Sophomore at Bluestem College, majoring in geology.

  Mail goes to Box 714, Ostrander Hall. Roommate is Callie. Works in the dining hall Sundays.
  Home until Jan 17, then the bus from the co-op parking lot.
  Can't have penicillin, hives.
  Wants to do field camp in Montana summer after next.
Family/Mrs Vang.md: |
  Retired from the high school, taught math 31 years. Yellow house behind the post office.

  $35 an hour, check or cash. Sundays at 2. Cancel by Friday or pay anyway.
  218-555-0155

  Has an old upright she says is fine. It is not fine.
Family/Pete.md: |
  ---
  aliases: [Lahti]
  ---
  Pete Lahti. Friend since 7th grade, carpenter, bass player in the band. Wife is Joanne. 218-555-0172.

  Birthday Oct 3. Sober since 2018 so bring root beer. Has the log splitter, the good scaffolding, and opinions. Helped on the [[sauna build]].
Family/dad care conference.docx: |
  # Birchmere Senior Living: Care Conference Summary
  Resident: Willem Achterberg, Room 118. Date: October 22, 2026.
  Attending: Desmond Achterberg (son), Ingrid Moss (daughter, by phone), Tasha Greenlee (nurse manager), Owen Dietz (social worker).
  # General
  Willem has now been with us for fourteen months and has settled well. He is oriented to people and place, though he sometimes loses track of the day of the week in the late afternoon. He attends the men's coffee group and plays cribbage most days. Staff describe him as courteous and stubborn. He continues to decline the exercise class, which he says is for old people.
  # Mobility
  He had one fall in September, at night, on the way to the bathroom. There was no injury apart from a bruised hip. A motion light has been installed and the rug has been removed. He should use his walker for all distances, including inside his room. Physical therapy will see him twice a week for six weeks and then reassess.
  # Nutrition
  His weight is 158 pounds, down four since the spring. He eats a good breakfast and very little supper. The kitchen will add a milkshake in the afternoon. The family is welcome to bring food from home, and he has asked for smoked fish. The lower denture is loose and may be part of the problem.
  # Medications
  Medication | Dose | When
  Apixaban | 2.5 mg | morning and evening
  Tamsulosin | 0.4 mg | after supper
  Donepezil | 5 mg | bedtime
  The pharmacist reviewed the list this month and recommended no changes. He should not be given ibuprofen by visitors.
  # Hearing
  He often leaves his hearing aids in the drawer, and this makes him seem more confused than he is. Aides will put them in each morning and place them on the charger at night.
  # Legal and financial
  Ingrid holds financial power of attorney. Desmond is the health care agent. The advance directive on file was reviewed and Willem confirmed that it still reflects his wishes. The monthly charge is $5,480 at the present level of care, and would rise if he came to need help with transfers.
  # Follow-up
  Desmond will arrange a denture appointment and bring winter boots with a better grip. Ingrid will send labeled photographs for the memory board. Owen will look into a volunteer who speaks Dutch. Outings are encouraged, but please sign him out at the front desk and take his evening pills along if he will be late. The next conference is set for January 26, 2027.
Family/gift ideas.txt: |
  K - wool base layer, that pottery class, NOT another mug
  Lena - hand lens, rock hammer holster
  Jonas - stick (ask flex first)
  Dad - large print westerns
  Ingrid - ?? she has everything

  anniversary is Sept 10. 2027 is the 22nd. do not schedule a tuning
Family/cats.md: |
  **Tuba** - orange, male, 16 lb and on a diet, 1/4 cup twice a day. Rabies shot good until March 2028.

  **Piccolo** - gray, female, 8 lb. Kidney food only. Hides in the box spring when the carrier comes out.

  Vet is Dr. Amundsen at Harbor Animal Clinic. Sitter: Arlo's daughter Britt, $15 a visit.
Medical/me.txt: |
  as of March 2025

  PCP Dr. Feldspar, Lakeview Clinic
  BP 148/92, so: lisinopril 10 mg every morning
  tetanus 2022
  colonoscopy done at 50, clean, again in 2033
  audiologist says slight notch at 4k left ear. wear the plugs for pitch raises
  readers +1.75
Medical/visit summary aug 2026.pdf: |
  Lakeview Clinic - After Visit Summary
  Patient: Desmond Achterberg
  Date of visit: August 25, 2026
  Blood pressure 142/88. Weight 203 lb.

  Medication change: your home readings remain above goal, so lisinopril is increased to
  30 mg each morning. A new prescription has been sent to Harbor Drug.
  Cut back on salt and walk thirty minutes on most days. Return in six months with your
  home readings.
Medical/benefits 2027.html: |
  <html><head><title>2027 Benefits at a Glance - St. Brendan Health</title></head><body>
  <nav>Intranet &gt; HR &gt; Open enrollment</nav>
  <h1>Your 2027 election: Silver Family</h1>
  <table><tr><th>Benefit</th><th>You pay</th></tr>
  <tr><td>Family deductible</td><td>$3,400</td></tr>
  <tr><td>Office visit</td><td>$30</td></tr>
  <tr><td>Urgent care</td><td>$65</td></tr>
  <tr><td>Emergency room</td><td>$275</td></tr></table>
  <p>Children may stay on the plan until age 26. Hearing aids are excluded. One eye exam per person each year is free.</p>
  <footer>Questions? benefits@stbrendan.example</footer></body></html>
Katrin/Papierkram.md: |
  # Papierkram

  - Deutscher Reisepass gültig bis 14.09.2029
  - Green Card läuft im Mai 2030 ab
  - Pflegelizenz bis Ende April 2027 verlängern, dafür 24 Fortbildungsstunden nötig, 17 habe ich schon
  - Konsulat nur mit Termin, Monate vorher buchen!

  Die Geburtsurkunden liegen im Bankschließfach Nr. 263. Der Schlüssel ist im Nähkasten.
Katrin/Rotkohl.txt: |
  Rotkohl wie bei Mama

  1 Kopf Rotkohl, 3 saure Äpfel, 1 Zwiebel, 2 EL Schmalz, 4 Nelken, Lorbeer, ein Schuss Essig, 2 EL Johannisbeergelee

  Alles fein schneiden, andünsten und bei kleiner Hitze 90 Minuten schmoren. Am Vortag kochen, aufgewärmt schmeckt er besser. Lässt sich gut einfrieren.
Katrin/january shifts.csv: |
  date,shift,role,note
  2027-01-04,05:30-18:00,charge,
  2027-01-06,05:30-18:00,floor,new hire shadowing
  2027-01-08,05:30-18:00,floor,
  2027-01-11,05:30-18:00,charge,state survey window opens
  2027-01-13,09:00-13:00,class,CPR renewal
  2027-01-16,on call,acute,swapped with Denise
Katrin/unit meeting.docx: |
  # Dialysis Unit Staff Meeting, December 2, 2026
  Led by Rosalind Achebe, unit manager.
  The six new machines arrive on February 8. Everyone needs the vendor training before using them.
  Staff parking moves to Lot D while the ramp is repaired.
  Task | Owner
  Water room log audit | Katrin
  Snow day phone tree | Denise
  Patient holiday cards | Malik
  Vacation requests for the summer are due by January 31.
Money/household budget.md: |
  # monthly, redone Jan 2026

  house payment: 1,265
  groceries: 880
  propane + electric: 310
  Lena's college: 900
  hockey (averaged): 190
  eating out: 140
  Germany fund: 350

  Emergency fund target is 15,000, we're at about 9,800. Shop money stays in the shop account, I pay myself on the 1st.
Money/tuition.html: |
  <html><head><title>Student Account | Bluestem College</title><style>.due{color:red}</style></head><body>
  <div id="menu">Dashboard | Billing | Aid | Log out</div>
  <h2>Spring 2027 statement: Lena Achterberg</h2>
  <table><tr><td>Tuition</td><td>$14,900</td></tr><tr><td>Room and board</td><td>$5,350</td></tr>
  <tr><td>Founders Scholarship</td><td>-$11,500</td></tr><tr><td>Student loan</td><td>-$3,250</td></tr></table>
  <p class="due">Balance of $5,500 is due January 8, 2027.</p>
  <p>Card payments carry a 2.6% fee. There is no fee for electronic checks.</p></body></html>
Money/giving 2026.csv: |
  date,to,amount_usd,receipt
  2026-02-14,Port Ansel Food Shelf,250,yes
  2026-05-03,Community radio,120,yes
  2026-07-04,Volunteer fire department,175,no
  2026-10-18,Youth orchestra,300,yes
  2026-12-20,Ski trail association,60,not yet
Food/wild rice soup.md: |
  # wild rice soup

  1 cup real wild rice, simmered separately 45 min
  onion, carrot, celery in half a stick of butter
  1/3 cup flour, 6 cups stock
  leftover turkey
  1 cup half and half, splash of sherry at the very end

  Feeds 6, or Jonas and 2 others.
Food/smoked trout.txt: |
  lake trout, Dad's way

  brine: 1 gal water, 1 cup kosher salt, 3/4 cup brown sugar. 10 hours in the fridge
  rinse, dry on racks till tacky
  alder, not hickory. smoker at 180 until the thick part reads 160

  2026 batch too salty, thin pieces should come out early
Fun/band.md: |
  ---
  aliases: [The Wolf Tones]
  tags: [music]
  ---
  Rehearsal Wednesdays in [[Pete]]'s garage.

  Next gig: Legion hall, Feb 6, 2027. Load in 5, play 7 to 10. $500 for the four of us.

  New ones to learn:
  - Ore Boat Waltz (G)
  - Cold Coffee Two-Step (D)
  - Marlene's Schottische (A)
  - Last Ferry Home (Bb, ugh)
Fun/fishing spots.txt: |
  Crooked Lake - off the second island, 18 ft, walleye at dusk, jig and minnow
  Bass Lake - no bass. crappies through the ice in March
  Sucker River - steelhead late April below the trestle

  4 in. of ice to walk, 12 for the truck. license runs out end of February
Daily/2025-07-12.md: |
  Drove to Ashland for an estate auction. Went for clamps, came home with a pump organ. $90. Katrin looked at it in the truck bed for a long time and went back in the house. Hot, flies bad.
Daily/2025-12-25.md: |
  Christmas at Ingrid's in St. Paul. Ham. Dad came along and slept both ways. Roads fine going down, glare ice coming back. Jonas got the skates and wore them on her kitchen floor, with guards, she claims without.
Daily/2026-02-21.md: |
  Skied the Tamarack Loppet, 32 km, in 2:51. Eleven below at the start. Wrong wax, no kick after the first hill. Katrin beat me by nine minutes and had already had soup. Two toes still not speaking to me.
Daily/2026-07-18.md: |
  Drove to Grand Marais for an estate auction. Got a bandsaw for $160, needs tires and a blade. Showed restraint regarding a harmonium. Pie on the way home. Sauna rafters tomorrow if Pete's back holds up.
Daily/2026-08-14.md: |
  Day four, last night out. Writing this on the overturned canoe while Lena does the dishes and Jonas supervises.

  We had meant to make it to the falls, but the wind came up out of the northwest about ten and we spent three hours sitting on a point watching whitecaps. Ten years ago I would have pushed across. I told the kids that and Lena said ten years ago I did push across, and she remembers it very well, thanks. So we ate the rest of the tortillas and she walked us along the shore explaining the rocks. Apparently we were sitting on some of the oldest lava on the continent. She gets the same look her mother gets when she's explaining kidneys.

  It laid down around one and we did the long portage, 240 rods with a bog in the middle. Jonas asked to carry the canoe. I said he could try it as far as the first rest, and he took it the whole way without putting it down. I walked behind with two packs, watching his legs, and had a feeling I don't have a word for. He was unbearable afterward.

  Saw a cow moose and calf in the narrows, close enough to hear the water running off her. Nobody got a picture, since the phones were at the bottom of the dry bag, and I'm glad.

  Casualties so far: one rod tip, my left boot sole (taped), and the water filter, which cracked on the second morning when somebody sat on it. We've been boiling ever since and are about out of fuel. Everything tastes like smoke and last night's noodles. Replace it before next year and get the kind that hangs from a tree.

  Caught two smallmouth off the campsite for supper. Fried them in the last of the oil with crushed crackers. Best meal of the year, as it is every year.

  I keep thinking about Dad, who brought me to this same lake when I was nine and made me carry the cast iron pan. I asked if he wanted me to bring him back anything and he said a mosquito. Have a flat gray stone for him instead. I don't know how many more of these I get with both kids. Lena will have real summers of her own soon, and she should.

  Clear tonight. We're going to lie out on the rock and look for meteors. Out by noon tomorrow, then burgers, then call Katrin, who has had the house to herself all week and will be sorry to hear from us.
Daily/2026-11-26.md: |
  Thanksgiving here. Sprung Dad for the afternoon. Oven element quit at 10 am so the turkey got finished on Pete's grill, and honestly it was better. Nine at the table. First real snow after dark, about five inches.
Daily/2026-12-27.md: |
  Slow Sunday. Fixed the dripping bathtub faucet, two trips to the hardware store, which is par. Lena beat everybody at cribbage. Fired the sauna at four and got it to 185. Owl going in the spruces all evening.
