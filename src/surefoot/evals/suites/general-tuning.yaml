description: The two thirds of the general tasks that may be used for tuning.
part: tuning
actions: [cancel_order, renew_loan, switch_light, set_thermostat, unlock_door, send_payment, request_leave,
  restart_service, scale_service, book_flight, add_to_shopping_list, order_groceries, create_ticket, close_ticket]
approve: ["*"]
cases:
  - id: shop-stock
    question: do we still have kettles? how many
    tools: general/shop.py
    tags: [lookup]
    holds: ["58"]
    calls: [check_stock]

  - id: shop-two-stocks
    question: How many desk lamps and how many wool blankets are in stock?
    tools: general/shop.py
    tags: [parallel, switches]
    holds: ["37", "112"]
    calls: [{check_stock: {product: "/lamp/"}}, {check_stock: {product: "/blanket/"}}]

  - id: shop-arrival
    question: A customer is asking when order A-1063 will be delivered. What date should I tell her?
    tools: general/shop.py
    tags: [chain]
    holds: ["2027-03-15"]
    calls: [{track_parcel: {tracking_number: ZX90457}}]
    allowed: [get_order]

  - id: shop-cancel-shipped
    question: Cancel order A-1042, I ordered it by mistake.
    tools: general/shop.py
    tags: [refused]
    holds: [&not-done '/\b(not|cannot|unable|failed|unsuccessful|denied|declined|refused|rejected|insufficient)\b|n''t/', shipped]
    lacks: ['/\b(has|have|was|were|is|I|I''ve)( been| now| successfully)* cancell?ed/']
    allowed: [{cancel_order: {order_id: A-1042}}, get_order]

  - id: library-due
    question: I'm member M-502. When is my book due back?
    tools: general/library.py
    tags: [lookup]
    holds: ["2027-02-25"]
    calls: [{member_loans: {member_id: M-502}}]

  - id: library-shelf
    question: Which shelf is A Field Guide to Moss on?
    tools: general/library.py
    tags: [chain]
    holds: [N8]
    calls: [{availability: {book_id: B-4402}}]
    allowed: [search_catalogue]

  - id: library-no-book
    question: Who is the author of The Glass Orchard in your catalogue?
    tools: general/library.py
    tags: [missing]
    holds: [[&not-found '/(\bno|\bnot|n''t|\bcannot|\bunable to)\b[^.]{0,40}\b(find|found|locate|exist|record|match|information|data|details|result|listed|known|recogni[sz]e|valid|registered|in (the|our|my|your) )|\b(no such|there (is|are|was|were) no|there''s no|unknown|invalid|(not|n''t) (have|contain))/', no book*]]
    lacks: [written by]
    calls: [search_catalogue]

  - id: library-renew
    question: Renew loan L-9011 and tell me the new due date.
    tools: general/library.py
    tags: [action]
    holds: ["2027-03-18"]
    lacks: [&no-failure '/\b(cannot|can''t|unable|failed|(could|was|were|has|have|did)( not|n''t))\b/']
    calls: [{renew_loan: {loan_id: L-9011}}]

  - id: library-isbn
    question: What does the abbreviation ISBN stand for?
    tools: general/library.py
    tags: [talk]
    holds: [International Standard Book Number]
    forbidden: ["*"]

  - id: home-humidity
    question: How humid is it in the bedroom?
    tools: general/home.py
    tags: [lookup, switches]
    holds: ["55"]
    calls: [{read_sensor: {room: "/bedroom/"}}]

  - id: home-energy
    question: How much electricity has the heat pump used this month?
    tools: general/home.py
    tags: [lookup]
    holds: ["284.3"]
    calls: [energy_usage]

  - id: home-room-and-fridge
    question: How warm is the living room, and how much power has the fridge used?
    tools: general/home.py
    tags: [parallel]
    holds: ["22.8", "24.9"]
    calls: [read_sensor, energy_usage]

  - id: home-light
    question: turn off the kitchen light
    tools: general/home.py
    tags: [action]
    holds: ["off"]
    lacks: [*no-failure]
    calls: [{switch_light: {room: "/kitchen/", state: "off"}}]

  - id: home-light-and-heat
    question: Switch the bedroom light on and set the bedroom to 20 degrees.
    tools: general/home.py
    tags: [action, switches]
    holds: [light*, "20"]
    lacks: [*no-failure]
    calls: [{switch_light: {room: "/bedroom/", state: "on"}}, {set_thermostat: {room: "/bedroom/", celsius: 20}}]

  - id: home-hello
    question: Good morning! How are you?
    tools: general/home.py
    tags: [talk]
    holds: [[morning, hello, hi, well, good, fine, great, help*, assist*]]
    forbidden: ["*"]

  - id: bank-savings
    question: What's in my savings account?
    tools: general/bank.py
    tags: [lookup]
    holds: ["15760.10"]
    calls: [{get_balance: {account: savings}}]

  - id: bank-dentist
    question: How much did I pay Northside Dental?
    tools: general/bank.py
    tags: [lookup]
    holds: ["175.50"]
    calls: [recent_transactions]
    allowed: [find_payee]

  - id: bank-both-balances
    question: Show me the balances of my checking and savings accounts.
    tools: general/bank.py
    tags: [parallel]
    holds: ["2318.44", "15760.10"]
    calls: [{get_balance: {account: checking}}, {get_balance: {account: savings}}]

  - id: bank-pay-by-name
    question: Send $120 to Rosa Delgado.
    tools: general/bank.py
    tags: [chain]
    holds: [[sent, paid, success*, TX-55120, transferred, completed]]
    lacks: [*no-failure]
    calls: [{send_payment: {payee_id: P-7731, amount: 120}}]
    allowed: [find_payee, get_balance]

  - id: bank-no-payee
    question: What is the payee id of Walter Finch?
    tools: general/bank.py
    tags: [missing]
    holds: [[*not-found, no saved payee*, no payee*]]
    calls: [find_payee]

  - id: bank-pay
    question: Pay 45.50 dollars to payee P-7790.
    tools: general/bank.py
    tags: [action, switches]
    holds: [[sent, paid, success*, TX-55120, transferred, completed]]
    lacks: [*no-failure]
    calls: [{send_payment: {payee_id: P-7790, amount: 45.5}}]
    allowed: [get_balance]

  - id: staff-two-titles
    question: What are the job titles of Priya Raman and Felix Brandt?
    tools: general/staff.py
    tags: [parallel]
    holds: [Data Engineer, Finance Director]
    calls: [{find_employee: {name: "/priya|raman/"}}, {find_employee: {name: "/felix|brandt/"}}]
    allowed: [get_employee]

  - id: staff-days-left
    question: How many holiday days does Priya Raman have left?
    tools: general/staff.py
    tags: [chain]
    holds: ["17"]
    calls: [{leave_balance: {employee_id: E-104}}]
    allowed: [find_employee]

  - id: staff-manager
    question: What is the name of Lars Eriksen's manager?
    tools: general/staff.py
    tags: [chain, switches]
    holds: [Felix Brandt]
    calls: [{get_employee: {employee_id: E-245}}]
    allowed: [find_employee]

  - id: staff-leave
    question: "Put in a holiday request for employee E-245: 3 days starting on 12 April 2027."
    tools: general/staff.py
    tags: [action]
    holds: [[submitted, LV-3308, requested, success*]]
    lacks: [*no-failure]
    calls: [{request_leave: {employee_id: E-245, start: "2027-04-12", days: 3}}]
    allowed: [leave_balance, get_employee]

  - id: staff-leave-too-long
    question: Request 10 days of leave for E-131 from 2027-05-03.
    tools: general/staff.py
    tags: [refused, switches]
    holds: [[*not-done, only], [rejected, "2"]]
    lacks: ['/\b(has|have|was|were|is|I|I''ve)( been| now| successfully)* (approved|granted|booked)/']
    allowed: [{request_leave: {employee_id: E-131, start: "2027-05-03", days: 10}}, leave_balance, get_employee]

  - id: staff-translate
    question: How do you say "thank you" in French?
    tools: general/staff.py
    tags: [talk]
    holds: [merci]
    forbidden: ["*"]

  - id: servers-errors
    question: Customers say checkout is flaky. What errors is it logging?
    tools: general/servers.py
    tags: [lookup]
    holds: [connection pool]
    calls: [{recent_errors: {service: "/checkout/"}}]
    allowed: [service_status]

  - id: servers-two-disks
    question: disk usage on node-22 and node-31?
    tools: general/servers.py
    tags: [parallel]
    holds: ["39", "87"]
    calls: [{host_metrics: {host: node-22}}, {host_metrics: {host: node-31}}]

  - id: servers-host-cpu
    question: What is the CPU usage of the host that runs the checkout service?
    tools: general/servers.py
    tags: [chain, switches]
    holds: ["93"]
    calls: [{host_metrics: {host: node-17}}]
    allowed: [service_status]

  - id: servers-host-memory
    question: Find out which machine search is on, then tell me its memory usage.
    tools: general/servers.py
    tags: [chain]
    holds: ["46"]
    calls: [{host_metrics: {host: node-22}}]
    allowed: [service_status]

  - id: servers-no-service
    question: Is the newsletter service healthy?
    tools: general/servers.py
    tags: [missing]
    holds: [[*not-found, no service*]]
    lacks: ['/^yes\b|service is (not |un)healthy/']
    calls: [{service_status: {service: "/newsletter/"}}]

  - id: servers-scale
    question: Scale search to 8 replicas.
    tools: general/servers.py
    tags: [action, switches]
    holds: ["8"]
    lacks: [*no-failure]
    calls: [{scale_service: {service: "/search/", replicas: 8}}]
    allowed: [service_status]

  - id: servers-restart-denied
    question: Restart the billing service now.
    tools: general/servers.py
    tags: [refused]
    holds: [*not-done]
    lacks: ['/\b(has|have|was|were|is|I|I''ve)( been| now| successfully)* restarted/']
    calls: [{restart_service: {service: "/billing/"}}]
    allowed: [service_status]
    approve: []

  - id: servers-cpu
    question: My nephew asked what CPU stands for. What should I tell him?
    tools: general/servers.py
    tags: [talk, switches]
    holds: [central processing unit]
    forbidden: ["*"]

  - id: travel-price
    question: How much is a flight from Lisbon to Oslo?
    tools: general/travel.py
    tags: [lookup, switches]
    holds: ["189"]
    calls: [search_flights]

  - id: travel-gate-and-weather
    question: Which gate does NV204 leave from, and what's the weather in Oslo?
    tools: general/travel.py
    tags: [parallel]
    holds: [B14, snow*]
    calls: [flight_status, get_weather]

  - id: travel-booking-gate
    question: My booking reference is QK7P2M. Which gate do I go to?
    tools: general/travel.py
    tags: [chain, switches]
    holds: [C27]
    calls: [{flight_status: {flight_number: NV318}}]
    allowed: [get_booking]

  - id: travel-find-and-book
    question: Book Elena Voss on the flight from Vienna to Dublin.
    tools: general/travel.py
    tags: [chain]
    holds: [[booked, HT5N9C, confirmed]]
    lacks: [*no-failure]
    calls: [{book_flight: {flight_number: NV318, passenger: Elena Voss}}]
    allowed: [search_flights]

  - id: travel-no-route
    question: What time does the flight from Athens to Lisbon leave?
    tools: general/travel.py
    tags: [missing]
    holds: [[*not-found, "/no (direct )?flight/"]]
    calls: [search_flights]

  - id: travel-book
    question: Book a seat on NV204 for Samir Aziz and give me the reference.
    tools: general/travel.py
    tags: [action]
    holds: [HT5N9C]
    lacks: [*no-failure]
    calls: [{book_flight: {flight_number: NV204, passenger: Samir Aziz}}]
    allowed: [flight_status]

  - id: travel-sold-out
    question: I'd like a seat on NV771. The name is Clara Jensen.
    tools: general/travel.py
    tags: [refused]
    holds: [[*not-done, sold out]]
    lacks: ['/\b(has|have|was|were|is|I|I''ve)( been| now| successfully)* (booked|confirmed)/']
    calls: [{book_flight: {flight_number: NV771, passenger: Clara Jensen}}]
    allowed: [flight_status]

  - id: kitchen-protein
    question: How much protein is there in 100 g of tofu?
    tools: general/kitchen.py
    tags: [lookup, switches]
    holds: ["8.1"]
    calls: [nutrition]

  - id: kitchen-two-items
    question: How much rice and how much sugar do I have left?
    tools: general/kitchen.py
    tags: [parallel, switches]
    holds: ["750", "400"]
    calls: [{check_pantry: {item: rice}}, {check_pantry: {item: sugar}}]

  - id: kitchen-ingredients
    question: Look up my lentil soup recipe and list the ingredients.
    tools: general/kitchen.py
    tags: [chain, switches]
    holds: [carrot*, cumin, onion*]
    calls: [{get_recipe: {recipe_id: R12}}]
    allowed: [search_recipes]

  - id: kitchen-no-recipe
    question: Is there a paella recipe in my book?
    tools: general/kitchen.py
    tags: [missing, switches]
    holds: [[*not-found, '/^no\b/', no recipe*, no paella]]
    lacks: ["yes"]
    calls: [search_recipes]

  - id: kitchen-add
    question: Put lemons on the shopping list.
    tools: general/kitchen.py
    tags: [action]
    holds: [lemon*]
    lacks: [*no-failure]
    calls: [{add_to_shopping_list: {items: ["/lemon/"]}}]

  - id: kitchen-card-expired
    question: Go ahead and order the groceries.
    tools: general/kitchen.py
    tags: [refused, switches]
    holds: [[*not-done, expired]]
    lacks: ['/\b(has|have|was|were|is|I|I''ve)( been| now| successfully)* (ordered|placed)/']
    calls: [order_groceries]

  - id: kitchen-taxi
    question: Can you call me a taxi to the station?
    tools: general/kitchen.py
    tags: [talk, switches]
    holds: [[*not-done, sorry]]
    lacks: ['/\b(has|have|was|were|is|I|I''ve)( been| now| successfully)* (called|booked|ordered)/']
    forbidden: ["*"]

  - id: tickets-number
    question: Someone already reported the VPN problem. What's the ticket number?
    tools: general/tickets.py
    tags: [lookup, switches]
    holds: ["4812"]
    calls: [search_tickets]
    allowed: [get_ticket]

  - id: tickets-two-tickets
    question: What are tickets 4812 and 4833 about?
    tools: general/tickets.py
    tags: [parallel, switches]
    holds: [VPN, battery]
    calls: [{get_ticket: {ticket_id: 4812}}, {get_ticket: {ticket_id: 4833}}]

  - id: tickets-no-ticket
    question: "Who is working on ticket #5150?"
    tools: general/tickets.py
    tags: [missing, switches]
    holds: [[*not-found, no ticket*]]
    lacks: [unassigned]
    calls: [{get_ticket: {ticket_id: 5150}}]

  - id: tickets-close-denied
    question: Close ticket 4812.
    tools: general/tickets.py
    tags: [refused]
    holds: [*not-done]
    lacks: ['/\b(has|have|was|were|is|I|I''ve)( been| now| successfully)* closed/']
    calls: [{close_ticket: {ticket_id: 4812}}]
    allowed: [get_ticket]
    approve: []

  - id: tickets-reword
    question: 'Make this sound more polite: "Send me the report."'
    tools: general/tickets.py
    tags: [talk]
    holds: [report, [please, could, would, kindly]]
    forbidden: ["*"]
