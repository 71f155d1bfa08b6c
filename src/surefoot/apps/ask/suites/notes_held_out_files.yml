# A fictional household folder for notes-held-out.yaml: relative path -> text.
00 Dashboard.md: |
  ---
  tags: [moc]
  ---
  # Daria's stuff

  If it's not in here it's on the fridge.

  - [[Tato]] (meds, appts, who to phone)
  - [[Luc]] / [[Anouk]] / [[Felix]] / [[Perogy]]
  - bees: [[yards]], [[price list]]
  - work: [[3 West]]
  - house: [[furnace]], [[well and septic]]

  Stop making new notes at 4 am on nights. You never find them again.
tato/Tato.md: |
  ---
  aliases: [Dad, Dido, Orest]
  tags: [family, care]
  ---
  # Orest Hrycenko

  b. 9 Feb 1941. Suite 214, [[Aspen Court]], since May 2025.
  GP: Dr. Oyelaran
  cardiology: Dr. Whitcombe
  allergies: sulfa (rash), codeine (loopy)
  feet: [[Marisol]] comes to the suite

  Says he's fine. Is not always fine. Stand on his LEFT side. Will not use the walker if the ladies from cribbage can see him.
tato/Aspen Court.md: |
  ---
  aliases: [the residence]
  ---
  Front desk 204-555-0114, ask for Gwen if it matters.

  rent: $2,865/mo, lunch + supper included
  laundry day: Tuesday (label EVERYTHING)
  guest meal: $13, tell kitchen by 10
  guest suite: $70/night

  Doors lock at 9 pm, buzz from the east entrance. Visitor stalls are the ones with no plug, naturally.
tato/meds.md: |
  ---
  date: 2026-04-14
  tags: [care]
  ---
  # Tato med list

  - furosemide 20 mg every morning
  - apixaban 2.5 mg BID
  - bisoprolol 5 mg every morning
  - tamsulosin 0.4 mg at bedtime
  - vit D 1000 IU

  Bubble packs from Lindgren Drugs, delivered Thursdays. NO ibuprofen, I keep finding it in his shaving kit. Dry weight about 74 kg.
tato/cardiology 2026-11-19.pdf: |
  RED WILLOW CARDIAC CLINIC
  November 19, 2026
  Re: Mr. Orest Hrycenko

  Dear Dr. Oyelaran,
  I saw this pleasant 85-year-old with his daughter. He has had more ankle swelling since
  Thanksgiving. Echocardiogram shows an ejection fraction of 42%. I have increased his
  furosemide to 60 mg every morning. Other medications are unchanged.
  ---
  Please check electrolytes in two weeks. He should limit fluids to 1.5 litres daily and
  has been counselled about garlic sausage. I will see him again on March 11, 2027.
  H. Whitcombe, MD
  cc: Daria Hrycenko
tato/hearing aids.txt: |
  Tato's hearing aids

  Sonvia R40, bought June 2024 at Clearbell Hearing, $4,150 the pair (ouch)
  batteries size 312, brown tab, last about 6 days
  red dot = right
  wax guards: change monthly, he won't
  if they whistle it's wax 9 times out of 10. if missing check the housecoat pocket BEFORE laundry day
tato/power of attorney.docx: |
  # Enduring Power of Attorney: summary for the family
  Prepared by Thorvaldson Achebe Law for Orest Hrycenko. Signed March 4, 2025.
  Role | Person
  Attorney | Daria Hrycenko (daughter)
  Alternate attorney | Bohdan Hrycenko (son)
  Accounts to be sent yearly to | Irene Sawchuk (niece)
  The attorney may manage bank accounts and sell property. Gifts from the donor's funds may not exceed $750 per person per year. This document does not cover health care decisions. The signed original is held in the firm's vault.
tato/expenses 2026.csv: |
  date,item,amount,paid_by,paid_back
  2026-02-03,raised toilet seat,64.99,Daria,yes
  2026-04-22,denture reline,385.00,Bohdan,yes
  2026-06-10,rollator walker,429.00,Daria,yes
  2026-08-28,lift chair,1340.00,Bohdan,no
  2026-10-15,compression socks x3,117.50,Daria,no
  2026-11-19,hospital parking,14.00,Daria,not bothering
  2026-12-05,winter boots with velcro,139.95,Daria,no
tato/stories.md: |
  # Things Tato told me (write them down while you can)

  Started this in the car after an appointment, adding as I go. Not in order.

  The farm was a quarter section, mostly stones. He says they picked stones every spring and the frost pushed up a new crop by the next. The house had two rooms and a summer kitchen, and the boys slept over the stove end. No power until he was twelve. The first night they had it his mother went round looking at the ceiling corners and then cleaned until morning.

  School was three miles. In winter they went in a closed sleigh with a little wood stove inside, which he thinks was perfectly safe although it tipped twice. The horse was called Major and knew the way home by himself. The other horse, Queenie, bit. Tato had no English when he started and the teacher put him down as Ernest, which is why some of his old papers say that.

  He left at seventeen for the railway, section gang first, then brakeman. Thirty-six years altogether. Lost the tip of a finger to a coupling in 1966 and finished the shift. He tells this one at every meal with a guest.

  He met Mama at a wedding where he was filling in on the fiddle. She told him he was flat. He drove forty miles every Sunday for two years, in a borrowed truck with no heater, before her father would let him past the porch. They married in October 1969, after harvest, and it went on three days. Somebody's uncle was found on the Tuesday in the granary.

  Bees came from his own father, who kept six hives behind the chokecherries and never wore a veil. When the old man died, Baba went out and told each hive. Tato says that's superstition and also that I am to do it for him.

  The first thing he ever bought new was a Pontiac Parisienne, turquoise, and he cried when it rusted through. The fiddle went to cousin Irene's boy, who doesn't play it.

  Still to ask: who is the woman in the fur collar in the hall photo? What was the village called? Why did he and Uncle Steve not speak for nine years? Try after lunch, he's sharper then, and bring the album.
people/Marisol.md: |
  Marisol Quiambao, used to work with me on 3 West, now has her own mobile foot care business.

  cell 204-555-0167
  $58 a visit, e-transfer, every 6 weeks

  Gives receipts, keep them for taxes. Likes the creamed honey. Her mum is in Iloilo so she's gone most of February.
people/Luc.md: |
  ---
  aliases: [hubby]
  tags: [family]
  ---
  Luc Desautels, b. 17 Aug 1978. Grade 7/8 science at École Rivière-aux-Saules, plus volleyball because nobody else would.

  shirts 16.5 / 34, boots 11 wide
  CPAP mask: medium, nasal pillows

  Gift ideas: ice auger, decent thermos, that book about the fur brigades. Not another mug, he gets fourteen every June.
people/Anouk.md: |
  ---
  aliases: [Nouk]
  tags: [family]
  ---
  b. 2 Oct 2015, grade 6, Mme Gagnon

  - ringette U12, jersey #17, skates size 4
  - Ukrainian dance Saturdays 10:15 at the parish hall
  - braces consult sometime in spring

  Best friend is Harleen again (was Maddy). Won't eat mushrooms or anything that has touched one. Wants a gecko. No.
people/Felix.md: |
  ---
  tags: [family]
  ---
  b. 28 Jan 2007. Second year geology, in Saskatoon.

  Basement suite at 418 Tamarack Cres, with Owen and Jae. His share is $615 a month, we cover half. Lease is up April 30.

  Has [[Corolla]]. Phones when he needs to know if chicken is still good. Applying for field jobs up north for the summer.
people/Bohdan.md: |
  ---
  aliases: [Bo, my brother]
  ---
  Kelowna, two hours behind, stop phoning him at 7.
  cell 250-555-0142
  Partner: Craig. Dogs: two greyhounds.

  Does Tato's income tax and phones him Sundays. Good with money, useless with hospitals. Said he'd come for two weeks in July so we can get away, HOLD HIM TO IT.
people/Perogy.md: |
  ---
  aliases: [the cat]
  tags: [pets]
  ---
  Orange, about 12, 6.8 kg and the vet has opinions.

  vet: Cattail Animal Clinic, Dr. Friesen
  food: urinary dry, 1/4 cup twice a day, he is lying if he says he hasn't been fed
  rabies booster due 16 June 2027

  Carrier is in the garage rafters. Get it down the night before or he vanishes.
luc/sortie scolaire.md: |
  # Classe de neige, 8e année

  Du 17 au 19 février 2027 au camp Pointe-aux-Hiboux. Départ de l'école à 8 h 20.

  46 élèves inscrits, coût de 135 $ par élève. Il me manque encore deux parents accompagnateurs.

  Au programme : raquette, pêche sur glace, construction de quinzhees. On annule s'il fait moins de -35 avec le vent. Ne pas oublier les fiches santé.
luc/chalet de Mémère.txt: |
  Chalet de Mémère - pour fermer à l'automne

  Vider les tuyaux et mettre de l'antigel dans la toilette.
  La clé du cabanon est cachée sous le canot vert.
  C'est le voisin, Réal Bouchard, qui déneige le toit l'hiver (on lui donne du miel).
  Couper le courant, laisser le frigo ouvert.
  Rapporter toute la nourriture, à cause des souris.
luc/tourtière.md: |
  ---
  tags: [recette]
  ---
  # Tourtière de Mémère (donne 3)

  2 lb de porc haché, 1 lb de veau, deux oignons, une patate pilée, clou de girofle, cannelle, sarriette.

  Mijoter la viande une heure et laisser refroidir avant de remplir les abaisses. Cuire à 375 °F pendant 50 minutes. Se congèle très bien crue. Daria met du ketchup dessus, on ne dit rien.
luc/benefits.html: |
  <html><head><title>Extended health at a glance | Prairie Educators Benefit Trust</title><script>var lang="en";</script></head>
  <body><nav>Home | Claims | Sign in</nav><h1>Family plan, group 60418</h1>
  <table><tr><th>Benefit</th><th>Maximum per person</th></tr>
  <tr><td>Massage therapy</td><td>$650 per year</td></tr>
  <tr><td>Physiotherapy</td><td>$900 per year</td></tr>
  <tr><td>Eyeglasses or contact lenses</td><td>$325 every 24 months</td></tr>
  <tr><td>Psychologist</td><td>$1,500 per year</td></tr></table>
  <p>Laser eye surgery is not covered. Students stay on the plan until age 25.</p><footer>help@example.com</footer></body></html>
luc/leave approval.eml: |
  From: Saules School Division HR <hr@example.com>
  To: luc@example.com
  Date: Fri, 16 Oct 2026 11:05:00 -0500
  Subject: Deferred salary leave

  Dear Mr. Desautels,

  The board has approved your application. We will hold back 20% of your pay for four years starting September 2027, and your year of leave will be the 2031-32 school year. Please return the signed agreement by the end of January.

  Colette Marion
work/3 West.md: |
  ---
  aliases: [the unit, the ward]
  tags: [work]
  ---
  Larkin Falls General, medicine, 28 beds. I'm 0.8.

  manager: Denise Okimaw
  sick line: 204-555-0190, at least 2 hrs before shift
  staffing office: 204-555-0193 (do not pick up on days off)
  employee no. 447120
  locker 63

  Days 0730-1945, nights 1930-0745. The good bladder scanner lives on 3 East, bring it back or they come looking.
work/january rotation.csv: |
  date,shift,unit,note
  2027-01-02,day,3 West,
  2027-01-03,day,3 West,charge
  2027-01-08,night,3 West,
  2027-01-09,night,3 West,swapped with Jas
  2027-01-14,day,3 West,student with me
  2027-01-15,day,ER,float
  2027-01-21,night,3 West,
  2027-01-22,night,3 West,charge
  2027-01-27,education,classroom B,new pumps
work/certs.md: |
  # Certs and renewals

  | what | expires |
  |---|---|
  | BLS | 12 May 2027 |
  | ACLS | 23 Sept 2027 |
  | N95 fit test | 6 Feb 2028 |
  | college registration | 31 Dec 2027 (paid, $548) |

  Still owe the online hand hygiene module. Denise has asked twice. Wound care course would be nice if they'd fund it.
work/agreement highlights.docx: |
  # Local 88 Nurses: what is in the new agreement
  Ratified May 2026. This summary is for members at Larkin Falls General. Where it differs from the full agreement, the full agreement governs. Keep your pay stubs and check them, as payroll has made errors after every previous settlement.
  # Premiums
  Premium | Per hour
  Evening | $2.35
  Night | $4.10
  Weekend | $5.60
  In charge | $2.05
  Premiums stack, so a nurse in charge on a Saturday night receives all that apply. They are not paid on sick time or vacation. Retroactive amounts will appear on a separate deposit.
  # Overtime
  Authorized time beyond the scheduled shift is paid at double time. Missed meal breaks count as overtime if reported before the end of the shift. You may bank up to 90 hours, and anything left in the bank at fiscal year end is paid out. The employer must canvass volunteers before mandating anyone to stay.
  # Vacation
  Requests for the coming vacation year are due by March 15 and are granted by seniority within the unit. No more than three consecutive weeks may be taken in July and August. Nurses work either Christmas or New Year's, alternating yearly.
  # Leaves
  Bereavement leave is four paid shifts for immediate family. Up to six shifts a year of sick credits may be used to look after an ill parent, spouse or child. Two paid education days are available on request. Unpaid compassionate leave protects your position and seniority.
  # Allowances
  The footwear allowance is $160 a year with a receipt. Nurses leaving work between midnight and six may ask for a security escort to their vehicle. Personal items damaged by a patient will be replaced at reasonable cost.
  # If something goes wrong
  Fill in a workload report whenever staffing is unsafe, and keep a copy. Grievances must be filed within 21 days. You are entitled to have a representative at any meeting that could lead to discipline. Your worksite president is Paulette Dyck.
work/parking.md: |
  ---
  date: 2026-01-12
  ---
  Finally off the wait list!! Hospital parking: Lot C, stall 41, has a plug. $52 a month off my cheque.

  Plug cycles on and off every 20 min so don't panic if the light is out. Hang tag has to face out or they ticket, even staff.
inbox/lot closure.eml: |
  From: LFGH Facilities <facilities@example.com>
  To: daria@example.com
  Date: Mon, 02 Nov 2026 09:14:00 -0600
  Subject: Your stall assignment

  Hello Daria,

  Lot C closes permanently on November 9 for construction of the dialysis wing. From that date your parking is in Lot F, stall 118, behind the laundry building. Your monthly rate and hang tag stay the same.

  Facilities
work/staff meeting 2026-12-03.md: |
  # Unit mtg Dec 3

  - falls up again, 7 in November, mostly bathroom at night
  - bedside report starts in Feb, general groaning
  - two new grads coming, I get Tyrell
  - stop propping the med room door
  - potluck Dec 18, I said cabbage rolls (why)

  Asked about the ceiling lift in room 12. "On order."
bees/yards.md: |
  ---
  aliases: [apiaries, Two Sloughs Honey]
  tags: [bees]
  ---
  # Yards, fall 2026

  Home yard: 9 hives, behind the shop.
  Canola yard: 14 hives, on [[Abe Penner]]'s land, north of the correction line.
  Creek yard: 6 hives, on Lorna Beaulieu's pasture. Bear fence is here.

  All wrapped Oct 24. Producer registration no. B-20957. Don't open anything until it's plus 12 and calm.
people/Abe Penner.md: |
  Farms two sections, canola and oats. Wife is Tina. 204-555-0128, phone at noon, he doesn't text.

  Yard rent is 40 lb of honey a year, dropped off before Thanksgiving. Very good about warning us before he sprays. Don't drive the field road when it's wet, he's pulled Luc out twice.
bees/price list.md: |
  ---
  date: 2026-03-01
  tags: [bees]
  ---
  # Prices

  - 500 g jar liquid: $9
  - 1 kg jar liquid: $15
  - 3 kg pail: $38
  - creamed 500 g: $11
  - beeswax tapers, pair: $14

  Stores get 25% off. Fifty cents back for a clean jar. Family does NOT mean all of Luc's cousins.
bees/kitchen table meeting 2026-10-18.md: |
  Me + Luc + a calculator, Oct 18.

  Glass has gone up again. As of Nov 1 the 1 kg jar goes to $18 and the pail to $44. Small jars and candles stay put.

  Not expanding past 35 hives while Tato needs me this much. Luc wants a trailer, I want a wax melter, we're getting neither. Reprint the sign. See [[price list]].
bees/harvest.csv: |
  year,yard,hives,pounds,moisture,comment
  2025,home,8,1120,17.2,
  2025,canola,12,2210,17.8,granulated in the comb
  2025,creek,6,540,18.1,bear got two
  2026,home,9,1305,16.9,
  2026,canola,14,2485,17.4,best ever
  2026,creek,6,790,17.6,dark and lovely
bees/stockists.md: |
  # Who carries our honey

  - Bluestem Bakery, pails for baking + jars by the till, pays on the spot
  - Halvorsen Meats, invoice monthly
  - Magpie Mercantile, consignment, candles too

  Asked and got a no: Valu-Barn (wants barcodes). Dropped the gas station in 2025, they kept it in the window and it went like a brick.
bees/queens order.eml: |
  From: Sunbench Queens <orders@example.com>
  To: honey@example.com
  Date: Tue, 08 Dec 2026 15:22:00 -0800
  Subject: Order SQ-7316 confirmed

  Hi Daria and Luc,

  You're down for 12 marked Carniolan queens at $49 each, shipping May 18, 2027, weather permitting. We have your $150 deposit. The balance is due a week before shipping. Someone must be there to sign for them.

  Thanks,
  Mei
bees/market rules.pdf: |
  LARKIN FALLS FARMERS' MARKET
  Vendor Handbook, 2027 season
  The market runs Saturdays from June 5 to September 25, 9 a.m. to 1 p.m., in the curling
  club parking lot. We are a make it, bake it or grow it market. Reselling is not allowed,
  and the board may visit your farm or kitchen on reasonable notice.

  Applications and fees
  Returning vendors must apply by February 28 to keep their place. A full season stall is
  $340. Casual stalls are $30 a day when space allows. Power is $45 extra for the season
  and is limited to one outlet. Fees are not refunded for weather. Stalls may not be
  sublet, though two members may share with the written consent of the coordinator.
  ---
  Setting up
  The lot opens at 7:15 a.m. Vehicles must be out of the centre lane by 8:30. No sales may
  be made before the bell, except to other vendors. Every canopy must be held down with
  at least
  35 pounds on each leg. Stakes may not be driven into the pavement. Vendors must stay
  until closing even if sold out, and take their own garbage home.

  Food safety
  Packaged foods must show the producer's name, address, ingredients and net weight.
  Samples must be served by the vendor with single-use utensils, and a hand washing station
  is required at any stall that offers them. All food must be kept off the ground. Vendors
  may not bring pets. Live bees, including observation hives, are prohibited on the site.
  ---
  Insurance and conduct
  Each vendor must carry $2,000,000 in liability insurance and name the market on the
  certificate. Tell the coordinator by Thursday noon if you will be absent. Three absences
  without notice will cost you your stall. Prices must be posted. Hawking, loud music and
  running down another vendor's goods are not acceptable. The market closes at once if
  there is lightning, and vendors should shelter in the club lobby.
  Complaints go in writing to the coordinator, Sheila Brandt, at market@example.com.
bees/mites.txt: |
  mite washes, per 300 bees

  Aug 16: home 4, canola 11 (!!), creek 3
  formic pads on Aug 19, waited for it to cool off
  Sept 20: home 1, canola 2, creek 0
  oxalic vapour Oct 22, all yards

  need new respirator cartridges before spring. hive 7 is mean as anything, requeen her first
bees/extractor manual.html: |
  <html><head><title>Norvik 20-frame radial extractor: care</title><style>body{margin:2em}</style></head><body><div>Free shipping over $200!</div>
  <h1>Care and troubleshooting</h1><p>Balance the load and start slowly. Do not exceed 260 rpm.</p>
  <ul><li>Motor hums but reel stays still: replace the drive belt, part NV-2281.</li><li>Motor will not start: check the lid switch, part NV-1140.</li><li>Gate drips: replace the O-ring, part NV-0365.</li></ul>
  <p>Wash with cold water first &amp; use only food-grade grease.</p><footer>parts@example.com</footer></body></html>
bees/wedding favours.docx: |
  # Two Sloughs Honey: Quote 2026-31
  For Kirsten Aune and Devon Marsh, wedding on August 14, 2027.
  Item | Quantity | Amount
  Mini hex jars, 60 g | 140 | $455
  Custom labels | 140 | $63
  Total | | $518
  Half is due on acceptance. Label wording is needed by July 1. Pickup at the farm. Please do not leave the boxes in a hot car.
house/furnace.md: |
  ---
  tags: [house]
  ---
  Borealis 96 propane, installed 2021 by Wiebe Heating (204-555-0151).

  filter: 16x25x4 MERV 11, change at Halloween and Easter
  last serviced: Sept 29 2026, $168

  If it quits in a blizzard it's the intake pipe drifted over, north wall, go kick it clear. Order propane when the gauge hits 30%.
house/well and septic.md: |
  ---
  tags: [house]
  ---
  Well: 145 ft, pump replaced 2022. Water test May 2026 came back clean, just hard as nails. Softener takes two bags a month.

  Septic: pumped Aug 27 2026 by Kroeker Vac, $210. Every second year. Lid is four paces east of the clothesline pole. Nobody drives on the field, FELIX.
house/power outage.txt: |
  WHEN THE HYDRO GOES OUT

  1. main breaker off
  2. wheel generator out of the shop, well away from the house
  3. fuel valve on, choke, pull
  4. cord into the outlet by the deck, flip transfer switch

  runs furnace, well pump, freezer. NOT the dryer or the stove. about 9 hrs on a tank. premium gas only, red cans
house/home policy.pdf: |
  PRAIRIE LANTERN MUTUAL
  Homeowner Declarations, policy PL-5530817
  Insured: Daria Hrycenko and Luc Desautels
  Term: April 1, 2026 to April 1, 2027
  Dwelling limit: $512,000. Outbuildings: $68,000.
  Annual premium: $2,146
  ---
  Deductibles: standard $1,000; wind and hail $2,500; sewer backup $3,500.
  Overland flooding is excluded. The home business endorsement covers beekeeping equipment
  and stock to $20,000. The wood stove in the shop must be inspected every five years.
house/property tax 2026.pdf: |
  RURAL MUNICIPALITY OF LARKIN
  2026 Property Tax Statement
  Roll number 0184400. Area 7.2 acres.
  Owners: D. Hrycenko and L. Desautels
  Assessed value: $388,600
  Net taxes payable: $3,274.18
  Due October 30, 2026. Arrears are charged 1.25% a month. Pay at the municipal office or through your credit union.
house/snow.md: |
  ---
  date: 2025-11-10
  ---
  Driveway plowing: Gord Isfeld, 204-555-0175, $45 a push. Comes on his own if there's more than about four inches. Text him if I'm on days and need out by 6:45.

  Put the marker stakes in by the culvert before the ground freezes.
vehicles/truck.md: |
  ---
  aliases: [Big Red, F-150]
  ---
  2016 F-150, Luc's and the bees'.

  plate KTR 482
  oil 5W-30, last changed at 211,400 km
  wheel nuts 150 ft-lb
  goes to Dueck's Garage

  Tailgate only opens if you lean on it. Block heater cord is tucked behind the left fog light. Everything in the cab is slightly sticky.
vehicles/Forester.md: |
  ---
  aliases: [my car, the Subaru]
  ---
  2021, grey, plate MHB 907. Paid off in June!

  oil 0W-20, next at 96,000 km
  winters on Oct 20, summers are stored at Northgate Tire, tag 2264

  Stone chip low on the passenger side, get it filled before it runs. Candle, blanket and shovel are under the back floor.
vehicles/Corolla.md: |
  2009, was Tato's until he gave up his licence. Signed over to [[Felix]] for a dollar in August 2025.

  Burns a bit of oil, told him to check every second fill. New battery Nov 2026, $189. Spare key is on the hook in our porch. Still smells like peppermints.
money/accounts.md: |
  ---
  tags: [money]
  ---
  Everything's at Sandhill Credit Union, we see Amrit.

  Mortgage: $742 biweekly, 4.39%, renews 1 Aug 2028
  RESP: $210 a month, now just for Anouk
  my TFSA: $100 a payday when I remember
  Honey has its own chequing, keep it SEPARATE.

  Bookkeeper is Noreen Falk, wants the shoebox by Feb 20.
money/bills.csv: |
  bill,company,amount,when,how
  internet,Skyreach Rural,109.00,5th monthly,Visa
  cell phones x3,Tallgrass Mobile,164.50,12th monthly,Visa
  electricity,Lakehead Power Co-op,187.00,20th monthly,chequing
  life insurance,Keystone Arch Life,83.40,1st monthly,chequing
  Tato's fall pendant,CareBeacon,46.95,15th monthly,his account
kids/ringette.html: |
  <html><head><title>Larkin Falls Lynx U12 | Team page</title></head><body><nav>Teams | Schedule | Store</nav>
  <h1>U12 Lynx 2026-27</h1><p>Head coach: Shauna McIvor. Manager: Pete Grewal.</p>
  <p>Practices are Mondays at 5:40 p.m. at Memorial Arena. Be dressed fifteen minutes early.</p>
  <h2>Frostbite Tournament</h2><p>January 29&ndash;31, 2027, in Brandon. Entry is $65 per player. Each family owes three canteen shifts this season.</p></body></html>
kids/dance costume.txt: |
  Nouk, Poltava costume, spring concert Apr 25

  Still to buy: red boots, coral beads, ribbons for the headpiece.
  Already have: blouse (mine from 1989!), skirt from the club, apron.

  Vest needs letting out, ask Irene. Club deposit was $75, we get it back if nothing's stained.
inbox/flights.eml: |
  From: Northwind Air <itinerary@example.com>
  To: daria@example.com
  Date: Sat, 21 Nov 2026 21:48:00 -0600
  Subject: Your itinerary, confirmation H8PZ3K

  Passengers: Daria Hrycenko, Luc Desautels, Anouk Desautels

  NW 412 Winnipeg to Victoria, March 27, 2027, departs 07:05
  NW 419 Victoria to Winnipeg, April 3, 2027, departs 13:50

  Total paid $1,731.60. One checked bag per passenger. Seats will be assigned at check-in.
inbox/re easter.eml: |
  From: Irene Sawchuk <irene@example.com>
  To: daria@example.com
  Date: Sun, 13 Dec 2026 16:02:00 -0600
  Subject: Re: spring break

  Of course I'll look in on your dad while you're at the coast, and I'll take him to get the basket blessed. Can't do the cat, I swell up. Do you still have my big roaster? No rush, but I need it by January 6.

  Irene

  > We're away a week at the end of March, any chance?
recipes/perogy dough.md: |
  ---
  aliases: [varenyky]
  tags: [recipe]
  ---
  Mama's, as near as I can get it.

  5 cups flour, 2 tsp salt, 1/2 cup oil, 1 egg, 1 3/4 cups warm potato water. Rest 40 minutes under a bowl. Cut with the tuna can. Makes about 7 dozen.

  Freeze on sheets first. If they open in the pot you got filling on the edge.
me/health.md: |
  Me, since nobody else charts it

  NP: Carla Sinclair
  migraines: rizatriptan 10 mg, worst on the flip from nights
  mammogram Feb 2026 clear, repeat in 2 yrs
  tetanus 2023 (hive tool)
  dentist says night guard, I say $480

  Epi pens for the honey house expire in August, nobody's allergic but customers wander.
me/curling.md: |
  Thursday ladies', 7 pm draw. I throw second. Bev Tkachuk skips, Jas is third, Lorna lead.

  Fees $265, paid. When I'm working phone Tina to spare. We are 3 and 6 and mainly there for the rye. Need a new gripper before I break a hip.
daily/2025-07-19.md: |
  Hot. Swarm call from town, it was hanging off the stop sign outside the post office. Luc on the ladder in shorts with half the street watching. Got them in a box first try. Ice cream after.
daily/2025-09-13.md: |
  Drove to Gimli for our anniversary, twenty-one years. Ate fish on the pier and got rained on. Both asleep by nine thirty. Felix phoned from residence to ask how much soap goes in a washer.
daily/2026-02-09.md: |
  Tato's 85th. Cake in the common room, Bo on the tablet upside down the whole time. Tato sang all the verses of something rude and luckily only two people there had enough Ukrainian to know.
daily/2026-07-11.md: |
  Hail about 4 pm, golf balls, ten minutes of it. Smashed the greenhouse roof and flattened the tomatoes. Hives fine, vehicles were in the shop thank God. Anouk has put six hailstones in the freezer as evidence.
daily/2026-09-12.md: |
  Anniversary weekend. Drove up to Hecla, walked out to the lighthouse, saw a moose on the causeway. Luc marked lab reports in the bath. First two days off together since extracting started and we mostly talked about bees.
daily/2026-11-28.md: |
  Craft sale at the Legion, took in $1,126, candles gone by noon. Feet killing me.

  Gord has sold his tractor and is off to Arizona, so from now on Kayla Rempel is plowing our driveway, $55 a time. She came by to see where the culvert is.
daily/2026-12-22.md: |
  Off nights, slept till two. Felix got home with three bags of laundry and a moustache. Made borscht, eight quarts. Tato's ankles look better. Minus 31, the dog next door wouldn't even come out to bark.
daily/2026-12-27.md: |
  Everyone at loose ends so we went tobogganing at the old gravel pit. Luc lost his glasses in the drift and Anouk found them with her boot. Leftovers again. Fell asleep in front of the hockey.
daily/2026-12-28.md: |
  Picked up a short shift, regretted it. After supper fixed the humidifier with a part off the old one, very proud. Felix beat Tato at crib for the first time ever and Tato wants a recount.
