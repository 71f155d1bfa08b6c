# A fictional household folder for notes-tuning.yaml: relative path -> text.
Home.md: |
  ---
  tags: [index]
  ---
  # Start here

  Nerys's vault. Iñaki, if you are reading this because I'm away, you probably want [[stopcock-and-meters]] or [[bins]].

  - Kids: [[Maite]], [[Osian]]
  - Dog: [[Biscuit]]
  - Cars: [[octavia]], [[jazz]]
  - Money: [[budget-2026]]
  - Current obsession: [[kitchen-refit]]

  Scans live next to the notes they belong to. Inbox gets emptied on Sundays (ha).
home/boiler.md: |
  ---
  aliases: [combi, heating]
  tags: [house]
  date: 2026-02-11
  ---
  # Boiler

  make: Halden EcoCombi 30
  fitted: October 2019, in the airing cupboard
  engineer: Gethin Rowe, 07700 900418
  last service: 11 Feb 2026, £92
  next due: 9 Feb 2027

  Pressure should sit at 1.3 bar cold. If it shows F22, open both black taps underneath until the needle comes up, then hold reset for five seconds.
home/stopcock-and-meters.md: |
  # Where things are

  - stopcock: behind the kickboard under the dishwasher, very stiff, clockwise
  - fuse box: top of the cellar steps
  - gas meter: white box by the side gate
  - electric meter: porch cupboard
  - spare front door key: with Mrs Adeyemi at no. 16
  - loft ladder pole: behind Osian's wardrobe
home/bins.md: |
  Collection is Thursday, out by 7.

  | Bin | What | When |
  |---|---|---|
  | black | general | odd weeks |
  | purple | cans, glass, plastic | even weeks |
  | green | garden | even weeks, none Dec to Feb |

  Garden permit £56 a year. The tip needs a booked slot if we borrow a van.
home/broadband.md: |
  ---
  tags: [house, bills]
  date: 2025-04-06
  ---
  # Broadband

  provider: Marchnet
  package: Fibre 70
  monthly: £34.50
  term: 18 months from April 2025
  faults line: 01632 960700

  Router is behind the telly. Drops out in the back bedroom whenever the microwave is on. Haggle or leave when the term is up.
home/paint.csv: |
  room,colour,finish,litres,painted
  hall,Oat Milk,matt,5,2025-05
  living room,Estuary Green,matt,7.5,2025-08
  Maite's room,Dusk Lilac,matt,2.5,2026-04
  Osian's room,Yolk,wipeable matt,2.5,2026-04
  bathroom,Sea Fret,eggshell,2.5,2025-10
  front door,Damson,exterior gloss,0.75,2026-06
home/kitchen-refit.md: |
  ---
  aliases: [new kitchen]
  tags: [house, project]
  date: 2026-08-16
  ---
  # Kitchen refit

  Budget: £14,000 all in, not a penny more.

  Quotes:
  - Tern Joinery £12,650 (painted ply, can start in spring)
  - Cabinet Barn £10,900 (chipboard, fitting extra)
  - Pugh & Daughter £16,200

  Wants: induction hob, pull-out larder, somewhere for the dog bowl that isn't the doorway. Keep the quarry tiles. Iñaki wants a gas ring for the paella pan, to be discussed.
home/kitchen-meeting-2026-11-21.md: |
  # Site visit, Tern Joinery, 21 Nov 2026

  Present: me, Iñaki, Callum (Tern)

  - Wiring behind the cooker is ancient and has to be redone. We agreed to raise the budget to £16,750.
  - Worktop: going with beech, not quartz
  - Start 8 March 2027, three weeks
  - Callum to send drawings by mid January
  - Us: empty the cupboards, borrow a camping stove

  See [[kitchen-refit]].
home/home-insurance.pdf: |
  WREKIN MUTUAL INSURANCE
  Buildings and Contents Policy Schedule
  Policy number: WM-4471902
  Policyholders: Ms Nerys Vaughan and Mr Inaki Etxeberria
  Insured address: 14 Tanpit Row, Aldbrook, Shropshire
  Period of cover: 1 June 2026 to 31 May 2027
  Annual premium: £418.60, including insurance premium tax

  Please read this schedule together with your policy booklet. If any of the details are
  wrong you must tell us within fourteen days, as we may otherwise reduce or refuse a
  claim. The property is described as a brick terraced house with a slate roof, built in
  about 1905, with three bedrooms and a cellar.
  ---
  Section 1. Buildings
  We will pay up to £450,000 to repair or rebuild the home following fire, storm, flood,
  theft, subsidence or impact. Gates, hedges and fences are not covered for storm damage.
  If the home cannot be lived in, we will pay for similar accommodation for you and your
  pets for no longer than twelve months.

  Section 2. Contents
  Contents are insured up to £60,000 on a new for old basis. The most we will pay for any
  single valuable not listed on this schedule is £2,000. Pedal cycles are covered away
  from the home up to £750 each, provided that they are locked to a fixed object. Food
  spoiled by the failure of a freezer is covered up to £300.

  Section 3. Excesses
  The standard excess is £150 for each claim. For loss or damage caused by escape of
  water from a pipe, tank or appliance, you must pay the first
  £475 of each claim. The excess for subsidence is £1,000.
  ---
  Section 4. Conditions
  Cover for theft and escape of water stops if the home is left unoccupied for more than
  45 days in a row. Between November and March the heating must be left on at a low
  setting, or the system drained, whenever you are away for more than a week. You must
  tell us before starting building work that will cost more than £25,000. We do not cover
  wear and tear, damp, rot, or damage caused by chewing or scratching by pets.

  Section 5. Making a claim
  Call the claims line on 01632 960255 as soon as you can, and in any case within thirty
  days. Report theft to the police first and note the crime reference. Keep damaged items
  until we tell you that they can be thrown away. You may arrange emergency repairs to
  prevent further damage, and should keep the receipts. Complaints may be sent to
  complaints@wrekinmutual.example and will be answered within eight weeks.
home/dishwasher-help.html: |
  <!DOCTYPE html>
  <html><head><title>Fault codes - Lindqvist DW45 dishwasher</title><style>td{padding:4px}</style></head>
  <body><nav><a href="/">Home</a> | <a href="/spares">Spares</a> | <a href="/contact">Contact</a></nav>
  <h1>DW45 fault codes</h1>
  <table><tr><th>Code</th><th>Meaning</th><th>What to do</th></tr>
  <tr><td>E11</td><td>No water coming in</td><td>Open the supply tap</td></tr>
  <tr><td>E17</td><td>Drain pump blocked</td><td>Remove the cover and clear the impeller</td></tr>
  <tr><td>E30</td><td>Leak in the base tray</td><td>Unplug and call an engineer</td></tr></table>
  <p>Rinse the filter weekly &amp; top up the salt monthly.</p>
  <footer>&copy; Lindqvist Appliances, lindqvist.example</footer></body></html>
home/meter-readings.csv: |
  date,electric_kwh,gas_m3,note
  2026-01-01,30412,8120,
  2026-03-01,31066,8431,cold February
  2026-05-01,31620,8602,
  2026-07-01,32098,8655,
  2026-09-01,32540,8689,away two weeks
  2026-11-01,33115,8810,heating on from mid October
home/tradespeople.txt: |
  People we'd use again

  Plumber - Dev Malhotra 07700 900131 (texts, never answers)
  Sparky - Ffion Beddoes 07700 900562
  Sweep - Old Mr Tranter 01632 960377, £65, book in August
  Windows - Kev, first Monday, £14 cash
  Roofer - Haycock Bros 01632 960904

  NOT again: the gutter man with the yellow van
cars/octavia.md: |
  ---
  aliases: [the estate, the big car]
  tags: [car]
  ---
  # Skoda Octavia

  reg: DK68 WZP
  fuel: diesel
  MOT due: 19 April 2027
  tyres: 205/55 R16, 33 psi front, 36 rear
  cambelt: done at 84,000 miles
  garage: Bromfield Motors

  Iñaki drives this one mostly. Locking wheel nut is in the glovebox in a sock. Roof bars in the cellar.
cars/jazz.md: |
  ---
  aliases: [Blueberry]
  tags: [car]
  ---
  # Honda Jazz

  Mine. Bought off Aunty Mair in January 2025 for £4,300.

  reg: CV15 HXA
  fuel: petrol
  MOT due: 2 September 2027
  garage: Castle Lane Autos

  Advisory last time: rear brake pads wearing thin. Passenger window sticks in frost, don't force it.
cars/octavia-insurance.pdf: |
  LONGMYND MOTOR INSURANCE
  Certificate and Schedule
  Policy number: LM-88213-C
  Vehicle: Skoda Octavia estate, DK68 WZP
  Policyholder: Mr Inaki Etxeberria. Named driver: Ms Nerys Vaughan.
  Cover: comprehensive, from 12 July 2026 to 11 July 2027
  Premium: £537.20
  ---
  Compulsory excess: £250. Windscreen replacement excess: £95.
  Use: social, domestic, pleasure and commuting. Driving in the European Union is
  included for up to 60 days in each policy year. A courtesy car is not
  included in this policy. Annual mileage declared: 11,000.
cars/breakdown.eml: |
  From: Roadfriend <members@roadfriend.example>
  To: nerys@example.com
  Date: Mon, 05 Oct 2026 08:12:00 +0100
  Subject: Your membership has renewed

  Dear Ms Vaughan,

  Thanks for staying with us. We have taken £89 for another year of joint personal cover, which protects you both in any car within the UK.

  Membership number: RF-302-7745
  Stuck at the roadside? Ring 01632 960999, day or night.

  The Roadfriend team
people/Maite.md: |
  ---
  tags: [family]
  ---
  # Maite

  born: 23 May 2014
  school: Aldbrook Academy, Year 8, form tutor Mr Okonedo
  shoes: 4
  clarinet: Wednesdays 16:45 with Mrs Lindop, £19 a lesson

  Vegetarian since Easter, except for chorizo apparently. Best friend is Priya. Wants her ears pierced; we said at thirteen.
people/Osian.md: |
  ---
  aliases: [Osh]
  tags: [family]
  ---
  # Osian

  born: 8 October 2018
  school: St Milburga's Primary, Year 3, Miss Harcourt
  swimming: Saturdays 09:15, stage 4

  Allergic to cashews and pistachios (peanuts tested fine). One pen in the school office, one in the hall drawer. Both expire July 2027. Will not sleep without the knitted octopus.
people/Mam.md: |
  ---
  aliases: [Nain, Glenys]
  tags: [family]
  ---
  # Mam

  landline: 01632 960148
  mobile: 07700 900276 (never switched on)
  birthday: 17 February

  Lives at Bryn Celyn, Llanfechan. Cleaner comes Tuesdays. If she isn't answering, try her neighbour [[Huw Parry]], who has a key. Cataract done on the left eye in June, right one still waiting.
people/Huw Parry.md: |
  # Huw Parry

  Retired postman, keeps bees, in the bungalow with the red gate. Widowed 2022.

  tel: 07700 900853

  Deaf on the phone so speak up. Won't take money for anything; a bottle of ginger wine at Christmas goes down well.
people/amona.md: |
  # Amona Begoña (nota de Iñaki)

  Mi madre se mudó en mayo al piso nuevo: calle Arrantzale 27, tercero izquierda, en Lekeitio. Ya tiene ascensor.

  Su cumpleaños es el 4 de noviembre. Las llaves de repuesto las tiene la prima Edurne. No llamar entre las tres y las cinco, que duerme la siesta. Le gustan las hortensias, nunca los lirios.
pets/Biscuit.md: |
  ---
  aliases: [the dog, Bisc]
  tags: [pets]
  ---
  # Biscuit

  Lurcher, rescue, born about 2020. 21.4 kg in September.

  microchip: 900 113 000 482 716
  vet: Corve Vale Vets, 01632 960533
  booster: due 6 May 2027
  food: 140 g twice a day, the salmon one

  Terrified of fireworks and the ironing board. When we go away he stays at [[kennels|Hollybush]].
pets/kennels.md: |
  # Hollybush

  Run by Sandra and her son, out past the quarry. 01632 960821.

  - £27 a night, £35 on bank holidays
  - drop off before 11, collect after 4
  - bring vaccination card, own bed, own food
  - summer is full by February so book early
health/surgery.md: |
  ---
  tags: [health]
  ---
  GP: Dr Anjali Raman, Mill Street Practice
  reception: 01632 960412 (ring at 8 sharp or forget it)
  repeat prescriptions: online, allow 3 working days
  pharmacy: Dale's, shuts 1-2 for lunch

  Dentist: Mr Fenwick, Bridge Dental, 01632 960687. All four of us on 14 January 2027 at 15:40.
health/thyroid.md: |
  ---
  date: 2025-09-18
  tags: [health]
  ---
  # Thyroid

  Diagnosed underactive after a whole summer of feeling like a wet towel. Started on levothyroxine, 50 micrograms daily. Take first thing, half an hour before coffee, and keep it well apart from the iron tablets. TSH was 8.9. Bloods again in a few months.
health/clinic-letter-2026-10.pdf: |
  Mill Street Practice
  15 October 2026

  Dear Ms Vaughan,

  Your recent blood test shows a TSH of 5.6, which is still a little above the range we
  are aiming for. As discussed on the telephone, please increase your levothyroxine to
  75 micrograms once daily from today. Your iron stores are now normal and you can stop
  the iron tablets. Please book a repeat test in twelve weeks.

  Yours sincerely,
  Dr A. Raman
health/knee.md: |
  Iñaki's knee (left, five-a-side, obviously)

  Physio is Tomasz at the leisure centre, £48 a go. Every day:

  - wall sits, 3 x 40 sec
  - step-downs, 3 x 12
  - clamshells with the red band
  - calf raises, 2 x 20

  No football until February. Cycling fine. Ice if it swells.
money/budget-2026.md: |
  ---
  tags: [money]
  date: 2026-01-04
  ---
  # Monthly budget 2026

  | Item | £ |
  |---|---|
  | mortgage | 912 |
  | council tax | 187 |
  | gas and electric | 164 |
  | groceries | 620 |
  | fuel | 210 |
  | kids' clubs | 135 |
  | dog | 70 |
  | holiday pot | 250 |

  Anything left goes to the kitchen fund. Review in July.
money/budget-2025.md: |
  ---
  tags: [money, archive]
  date: 2025-01-05
  ---
  # Monthly budget 2025

  | Item | £ |
  |---|---|
  | mortgage | 912 |
  | council tax | 178 |
  | gas and electric | 181 |
  | groceries | 560 |
  | fuel | 230 |
  | holiday pot | 200 |

  We went over on food nearly every month.
money/mortgage.pdf: |
  TEME VALLEY BUILDING SOCIETY
  Annual Mortgage Statement, year ended 30 September 2026
  Account: 7730-1184
  Borrowers: N. Vaughan and I. Etxeberria
  Balance outstanding: £148,230.55
  Monthly payment: £912.00
  Remaining term: 19 years
  ---
  Your product
  Your interest rate is fixed at 3.84% until
  31 January 2028, after which our standard variable rate will apply. You may overpay up
  to 10% of the balance in each year without charge. Above that amount an early repayment
  charge of 2% applies.
money/subscriptions.csv: |
  service,cost_gbp,billed,paid_by,comment
  Flickbox,10.99,monthly,joint,kids would riot
  Tunewell family,17.99,monthly,Inaki,
  Hill Walker magazine,46.00,yearly,Nerys,present from Mam originally
  CloudCrate backup,79.00,yearly,Nerys,renews in August
  Veg box,18.50,weekly,joint,pause when away
money/christmas-2026.md: |
  # Christmas 2026

  Budget £650 for presents, food separate.

  - [x] Maite: headphones
  - [x] Osian: microscope
  - [x] Mam: heated throw
  - [x] Iñaki: chef's knife
  - [x] Huw: the usual
  - [ ] thank-you cards
  - [ ] return the slippers (wrong size)
mail/broadband-switch.eml: |
  From: Kestrel Fibre <hello@kestrelfibre.example>
  To: nerys@example.com
  Date: Tue, 20 Oct 2026 14:03:00 +0100
  Subject: You're connected

  Hi Nerys,

  Your Kestrel Fibre 300 broadband went live today, and we have told your old provider to close its line. You will pay £28.00 a month for 24 months, by direct debit on the 3rd. Your account number is KF-561208.

  Please post the old router back to them.

  Kestrel Fibre
mail/school-trip.eml: |
  From: Aldbrook Academy <office@aldbrookacademy.example>
  To: nerys@example.com
  Date: Thu, 03 Dec 2026 10:30:00 +0000
  Subject: Year 8 residential, Normandy

  Dear parents and carers,

  The Normandy trip runs from 24 to 28 May 2027. The total cost is £385. We have received your deposit of £80, and the balance must be paid by 26 February 2027.

  The coach leaves from the sports hall at 05:45. Pupils need their own passport. Mobile phones are not allowed on the trip.

  Mrs Delacroix, Head of Languages
mail/ferry.eml: |
  From: Biscay Lines <bookings@biscaylines.example>
  To: inaki@example.com
  Date: Sun, 15 Nov 2026 20:41:00 +0000
  Subject: Booking confirmed QX7R4M

  Booking reference: QX7R4M

  Out: Portsmouth to Bilbao, 27 July 2027, departs 19:15
  Back: Santander to Plymouth, 17 August 2027, departs 14:30

  2 adults, 2 children, 1 car with roof box. Four-berth inside cabin both ways.
  Total £1,486.00, of which £200.00 paid. Check-in closes 90 minutes before sailing.
mail/rhodri-loan.eml: |
  From: Rhodri Vaughan <rhodri@example.com>
  To: nerys@example.com
  Date: Wed, 09 Sep 2026 22:17:00 +0100
  Subject: Re: van money

  Ner, you're a lifesaver, best sister going. The £1,200 landed this morning. I'll do a hundred a month starting November, shout if I forget. Also I've still got your pressure washer, will bring it next time I'm over.

  Rhod

  > Sending it tonight. Don't tell Mam.
work/contract.docx: |
  # Statement of Terms of Employment
  Employer: Marches Rivers Partnership. Employee: Nerys Vaughan. This statement replaces all earlier statements and takes effect on 1 April 2025.
  # Role and place of work
  You are employed as Senior Hydrologist, reporting to the Head of Catchment Science. Your usual place of work is the Old Maltings office. You may work from home on up to two days each week by agreement with your manager. The role involves regular fieldwork in and beside rivers, sometimes in poor weather, and you must hold a current water safety certificate.
  # Pay and hours
  Item | Terms
  Salary | £43,850 a year
  Hours | 34 a week, over four days
  Annual leave | 26 days plus bank holidays
  Employer pension contribution | 8%
  Salary is paid monthly in arrears on the last working day. It is reviewed each spring, though a review does not guarantee an increase. Overtime is not paid, but time off in lieu may be taken within eight weeks.
  # Flood duty
  You will join the flood duty rota for one week in six between October and March. While on duty you must be reachable by telephone and able to get to the incident room within an hour. A standby allowance of £145 is paid for each completed week.
  # Leave and sickness
  The leave year runs from April to March. No more than five days may be carried into the next year. If you are ill you must tell your manager before ten on the first morning. A medical certificate is required after seven calendar days. Full pay continues for twelve weeks of sickness in any year, followed by half pay for a further twelve.
  # Expenses and equipment
  Use of your own vehicle on Partnership business is repaid at 45p a mile. Claims must be made within sixty days with receipts. Protective clothing, a laptop and a telephone are provided and remain the property of the Partnership. One professional subscription will be paid on your behalf each year.
  # Ending employment
  Either party may end this employment by giving eleven weeks' notice in writing. The Partnership may make a payment in place of notice. On leaving you must return all equipment, keys and field notebooks, and you must not keep copies of landowners' personal details.
  # Other work
  You must obtain written permission before taking on any paid consultancy. Permission will not be unreasonably refused where there is no conflict of interest. Grievance and disciplinary procedures are set out in the staff handbook, which does not form part of this contract.
work/meetings/2026-10-06-leaky-dams.md: |
  ---
  date: 2026-10-06
  tags: [work, meeting]
  ---
  # Leaky dams kick-off

  Present: me, Farida (chair), Tom B, Joss

  - Grant confirmed, project budget £88,000 over two years
  - 24 dams on the Cwm Brook, 9 on the Redlake
  - landowner at Pentre Farm still not signed

  Actions
  - Joss: otter survey
  - Tom B: order timber
  - me: baseline flow report by 29 Jan 2027
work/meetings/2026-12-08-one-to-one.md: |
  # 1:1 with Farida, 8 Dec

  - happy with the gauging work, wants me to delegate more (again)
  - I'm mentoring the new graduate, Wen, from January
  - asked about the drone licence course, she'll look at the training pot
  - 7 days' leave left, use two before April or lose them
  - swap my February flood week with Tom
work/field-kit.md: |
  # Gauging day kit

  In the van:
  - waders + lifejacket
  - flow meter, spare AA batteries
  - 30 m tape, pegs
  - logger cable (the grey one)
  - throw line

  Text the lone-worker line on arrival and on leaving: 07700 900604. Never wade the Redlake when the stage board is above 0.6 m.
work/conference.html: |
  <html><head><title>Uplands Water Forum 2027 | Registration</title><script>window.consent=false;</script></head>
  <body><div class="cookie">We use cookies. <button>Accept</button></div>
  <h1>Uplands Water Forum 2027</h1>
  <p>15&ndash;16 June 2027, Corn Exchange, Kendal</p>
  <ul><li>Early bird: &pound;195 until 31 March</li><li>Standard: &pound;260</li><li>Students: &pound;70</li></ul>
  <p>Abstracts of up to 300 words should reach us by <b>22 January 2027</b>. Posters must be A0 portrait.</p>
  <footer>info@uplandswater.example</footer></body></html>
work/inaki-turnos.txt: |
  Turnos en la panadería (desde septiembre 2026)

  lunes: libre
  martes a viernes: entro a las 04:30, salgo a las 12:30
  sábado: uno sí y uno no

  Encargada: Bev. Si estoy enfermo, avisar la noche anterior.
  La harina de centeno llega los miércoles. Pedir las vacaciones de verano antes de fin de enero.
recipes/bara-brith.md: |
  ---
  tags: [recipe, baking]
  ---
  # Mam's bara brith

  - 400 g mixed fruit
  - 300 ml strong tea
  - 100 g dark brown sugar
  - 250 g self-raising flour
  - 1 egg, 2 tsp mixed spice

  Soak the fruit overnight. Stir in the rest. Loaf tin, 160 fan, 75 minutes. Better on day two, with salty butter.
recipes/marmitako.md: |
  # Marmitako de la amona

  Para cuatro: 600 g de bonito, un kilo de patatas, una cebolla, un pimiento verde y dos pimientos choriceros.

  Pochar la verdura. Chascar las patatas, cubrir con caldo y cocer 25 minutos. Apagar el fuego, añadir el bonito y dejar reposar tapado. Que no hierva el pescado, que se queda seco.
recipes/dal.txt: |
  weeknight dal (both kids eat it!!)

  250g red lentils, tin of coconut milk, 600ml water, tsp turmeric
  simmer 20 min
  fry garlic + cumin seeds in butter, tip on top
  lime at the end
  freezes fine. double it. no chilli in Osh's
garden/allotment.md: |
  ---
  aliases: [the plot, lottie]
  tags: [garden]
  ---
  # Allotment

  Plot 23B, Gallows Bank. Rent £62 a year, due 1 October.
  Gate padlock: 4817
  Secretary: Maureen Platt

  Water is turned off November to March. No bonfires before dusk. Bindweed coming through from the next plot again. Beds are in [[planting-2027]].
garden/planting-2027.md: |
  # Planting plan 2027

  | Bed | Crop | Notes |
  |---|---|---|
  | 1 | potatoes | Charlotte, chit in Feb |
  | 2 | leeks, then garlic | net against moth |
  | 3 | borlotti beans | Iñaki's |
  | 4 | squash | Crown Prince, only TWO plants |

  Giving up on carrots. Order seed in January.
garden/agm-minutes.docx: |
  # Gallows Bank Allotment Society: Annual General Meeting
  Held on 12 November 2026 in the Methodist hall. Nineteen members attended.
  # Officers elected
  Post | Name
  Chair | Derek Onslow
  Secretary | Maureen Platt
  Treasurer | Yusuf Karaca
  # Business
  After the shed break-ins, the gate padlock was replaced this week. The new combination is 2093.
  A proposal to allow hens was rejected by eleven votes to eight. Beehives remain permitted with the committee's consent.
  A skip will be provided on the first weekend of April.
travel/passports.md: |
  # Passports

  | Who | Country | Expires |
  |---|---|---|
  | Nerys | UK | 3 Aug 2031 |
  | Iñaki | Spain | 21 Jan 2029 |
  | Maite | UK | 12 Oct 2027 |
  | Osian | UK | 30 Jun 2028 |

  All in the red tin on top of our wardrobe, with the birth certificates.
travel/camping-list.md: |
  Camping, things we forgot LAST time:

  - mallet
  - tin opener
  - head torches
  - dog's tether

  Always packed anyway: tent, mats, stove, the big blue box. Pitch 12 at Traeth Gwyn is the flat one out of the wind. Showers take 50p pieces.
travel/cottage-booking.docx: |
  # Booking confirmation: Curlew Cottage, Northumberland
  Guest: Nerys Vaughan, party of four and one dog.
  Arrival | 13 February 2027, from 16:00
  Departure | 20 February 2027, by 10:00
  Rent | £590
  Dog supplement | £30
  Bed linen is provided but please bring your own towels. The first basket of logs is free. We will text the key safe code on the morning of arrival.
  Owner: Alison Charlton, alison@curlewcottage.example
hobbies/choir.md: |
  ---
  tags: [choir]
  ---
  # Aldbrook Singers

  Tuesdays 19:30, St Anne's hall. I'm second alto. Subs £45 a term.
  MD: Piers Langford

  Spring concert 20 March 2027: Fauré Requiem plus some folk song arrangements. All black, green scarf. Still can't get the entry in the Offertoire, practise with the recording.
hobbies/books.md: |
  # Read in 2026

  - The Salt Ledger, Ines Marlow. 5/5, cried on the train
  - A Field Guide to Leaving, T. Okafor. 3/5
  - Nine Winters, Halla Brandt. Gave up
  - Under the Weir, Colm Reddy. 4/5, lent to Farida

  Book group next meets at Jo's, 21 January. I'm bringing pudding.
inbox/todo.md: |
  - [ ] ring Haycock about the slipped slate
  - [ ] descale kettle
  - [x] pay clarinet
  - [ ] Osh needs new wellies
  - [ ] book my blood test
  - [ ] sell the balance bike
  - [x] post old router
  - [ ] find out what that smell in the cellar is
inbox/untitled 3.txt: |
  landing window blind 88 wide x 132 drop, inside the recess

  alcove shelves 74cm, 5 of them?

  that podcast Joss mentioned - something about peat

  woman at the market with the good honey is only there 2nd Saturday
journal/2025-03-22.md: |
  Climbed Caer Caradoc with the kids, wind nearly took Osian off the top. Maite sulked up and ran down. Chips afterwards in the car with the heater on. First day this year it has felt like winter might end.
journal/2025-11-08.md: |
  Iñaki's fortieth. Managed to keep the surprise right up until Osian asked him what time the secret party was. Thirty people in the rugby club, Rhodri did the music. Gave him the record player. Bed at two, feet ruined.
journal/2026-03-21.md: |
  Climbed Cadair Idris with Jo, just the two of us, six hours up and down. Snow still in the gullies. Lost a glove at the lake and ate her spare sandwich. I need more days where nobody asks me where their shoes are.
journal/2026-05-17.md: |
  Biscuit sliced his front paw on a broken bottle by the river. Sunday, naturally, so the out-of-hours place: four stitches and £236. He is wearing the cone like a martyr. Missed Maite's netball, felt awful, she didn't notice.
journal/2026-08-09.md: |
  Last full day at Traeth Gwyn, and I want to get it down before it turns into just "that nice holiday".

  Woke at five because the gulls were walking on the tent. Iñaki was already up, of course, he can't sleep past baker's hours even here, and he had the stove going and was sitting on the cool box in my fleece. We drank coffee without saying anything for about half an hour. I can't remember when we last did that. At home we mostly pass each other on the stairs and leave messages about packed lunches.

  The plan was the boat trip, but the skipper called it off because of the swell, so we walked round the headland instead. Osian complained for the first mile and then found a dead crab and was happy for the rest of the day. Maite walked ahead with her hood up. I have been taking that personally all week, and then at the stile she waited for me and took my arm and told me the entire history of who has fallen out with whom since half term. I said almost nothing, which seems to be the trick.

  At the far cove there were seals, eleven by Osian's count, hanging upright in the water and staring at us. Biscuit did not know what to do about them and sat down. We swam, or three of us did. Iñaki says water that cold is for keeping fish in.

  Lunch at the cafe by the lifeboat station. Got talking to a woman at the next table who turned out to have worked on the same estuary survey as my old supervisor. She has packed it all in and now mends sails. I felt a stab of envy that lasted until she told me about her winters.

  Then the drama. Back at the tent, Iñaki noticed his wedding ring was gone. We retraced half the walk, went through the bins, asked at the cafe. He went very quiet and grey. A man from the next field lent us a metal detector and we found two tent pegs and a spoon. It finally turned up at dusk inside the peg bag, where it must have slid off when he was tightening the guy lines. He is going to get it made smaller.

  Sausages, last of the marshmallows, everyone smelling of smoke. Rain due at ten tomorrow so we need to be packed by nine, which will not happen. Note to self for next year: two weeks is right, one is not enough, and bring the better pillows.
journal/2026-10-31.md: |
  Osian went trick-or-treating as a jellyfish, umbrella and bubble wrap, my finest work. Maite too old for it, then ate half his haul. Swapped out anything with nuts. Dog spent the evening in the bath because of the fireworks.
journal/2026-12-25.md: |
  Ours this year. Mam came on the train. Did a goose for the first time and the smoke alarm went twice; mushroom pie for Maite. Rang Amona after lunch. Iñaki gave me binoculars. Everyone asleep by nine except the child with the microscope.
journal/2026-12-28.md: |
  Grey, still, nothing open. Drove Mam to the station, then took Maite to the ice rink in Telford, where I fell over exactly once and thoroughly. Leftover soup again. Started the jigsaw. Back to work on the 4th and not thinking about it.
