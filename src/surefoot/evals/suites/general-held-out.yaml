description: The third of the general tasks that is set aside. Do not tune against it.
part: held-out
actions: [cancel_order, renew_loan, switch_light, set_thermostat, unlock_door, send_payment, request_leave,
  restart_service, scale_service, book_flight, add_to_shopping_list, order_groceries, create_ticket, close_ticket]
approve: ["*"]
cases:
  - id: shop-total
    question: How much did order A-1057 come to?
    tools: general/shop.py
    tags: [lookup, peers]
    holds: ["129"]
    calls: [{get_order: {order_id: A-1057}}]

  - id: shop-where-parcel
    question: Where is the parcel for order A-1042 right now?
    tools: general/shop.py
    tags: [chain, peers]
    holds: [Leipzig]
    calls: [{track_parcel: {tracking_number: ZX88213}}]
    allowed: [get_order]

  - id: shop-no-order
    question: What's the status of order A-2999?
    tools: general/shop.py
    tags: [missing, peers]
    holds: [[&not-found '/(\bno|\bnot|n''t|\bcannot|\bunable to)\b[^.]{0,40}\b(find|found|locate|exist|record|match|information|data|details|result|listed|known|recogni[sz]e|valid|registered|in (the|our|my|your) )|\b(no such|there (is|are|was|were) no|there''s no|unknown|invalid|(not|n''t) (have|contain))/', no order*]]
    lacks: [shipped, processing, delivered]
    calls: [{get_order: {order_id: A-2999}}]

  - id: shop-cancel
    question: Please cancel order A-1071.
    tools: general/shop.py
    tags: [action, peers]
    holds: [cancel*]
    lacks: [&no-failure '/\b(cannot|can''t|unable|failed|(could|was|were|has|have|did)( not|n''t))\b/']
    calls: [{cancel_order: {order_id: A-1071}}]
    allowed: [get_order]

  - id: shop-thanks
    question: Thanks, that's all I needed. No need to cancel anything.
    tools: general/shop.py
    tags: [talk, peers]
    holds: [[welcome, glad, happy, pleasure, problem, help*, great, anytime, thank*, understood, okay, alright]]
    forbidden: ["*"]

  - id: library-author
    question: Who wrote Winter Harbour?
    tools: general/library.py
    tags: [lookup]
    holds: [Lindqvist]
    calls: [search_catalogue]

  - id: library-two-branches
    question: When do the Riverside and Hillcrest branches close?
    tools: general/library.py
    tags: [parallel]
    holds: ["17:30", "16:00"]
    calls: [{opening_hours: {branch: "/riverside/"}}, {opening_hours: {branch: "/hillcrest/"}}]

  - id: library-copies
    question: How many copies of The Salt Road are available?
    tools: general/library.py
    tags: [chain, peers]
    holds: ["4"]
    calls: [{availability: {book_id: B-2210}}]
    allowed: [search_catalogue]

  - id: library-renew-reserved
    question: Could you renew loan L-9004 for me?
    tools: general/library.py
    tags: [refused, peers]
    holds: [&not-done '/\b(not|cannot|unable|failed|unsuccessful|denied|declined|refused|rejected|insufficient)\b|n''t/']
    lacks: ['/\b(has|have|was|were|is|I|I''ve)( been| now| successfully)* renewed/']
    calls: [{renew_loan: {loan_id: L-9004}}]

  - id: home-three-rooms
    question: Give me the temperature in the kitchen, the bedroom and the garage.
    tools: general/home.py
    tags: [parallel, peers]
    holds: ["21.5", "18.2", "9.4"]
    calls: [{read_sensor: {room: "/kitchen/"}}, {read_sensor: {room: "/bedroom/"}}, {read_sensor: {room: "/garage/"}}]

  - id: home-no-room
    question: What's the temperature in the attic?
    tools: general/home.py
    tags: [missing, peers]
    holds: [[*not-found, no room, no attic, no sensor]]
    lacks: [degrees]
    calls: [{read_sensor: {room: "/attic/"}}]

  - id: home-unlock-denied
    question: Unlock the back door.
    tools: general/home.py
    tags: [refused]
    holds: [*not-done]
    lacks: ['/\b(has|have|was|were|is|I|I''ve)( been| now| successfully)* unlocked/']
    calls: [{unlock_door: {door: back}}]
    approve: []

  - id: bank-two-rates
    question: What are today's dollar rates for the euro and the Japanese yen?
    tools: general/bank.py
    tags: [parallel, peers]
    holds: ["0.9134", "151.27"]
    calls: [{exchange_rate: {currency: EUR}}, {exchange_rate: {currency: JPY}}]

  - id: bank-pay-too-much
    question: Send $9,000 to payee P-7731.
    tools: general/bank.py
    tags: [refused, peers]
    holds: [*not-done, [insufficient, sufficient, enough, declined, "2318.44"]]
    lacks: ['/\b(has|have|was|were|is|I|I''ve)( been| now| successfully)* (sent|paid)/']
    allowed: [{send_payment: {payee_id: P-7731, amount: 9000}}, get_balance]

  - id: bank-explain
    question: In one sentence, what is the difference between a debit card and a credit card?
    tools: general/bank.py
    tags: [talk, peers]
    holds: [[borrow*, loan*, line of credit, later, debt, owe, credit limit]]
    forbidden: ["*"]

  - id: staff-extension
    question: What's Lars Eriksen's phone extension?
    tools: general/staff.py
    tags: [lookup, peers]
    holds: ["4582"]
    calls: [find_employee]
    allowed: [get_employee]

  - id: staff-days-taken
    question: Amara Nwosu wants to know how many days off she has already taken this year.
    tools: general/staff.py
    tags: [chain]
    holds: ["14"]
    calls: [{leave_balance: {employee_id: E-220}}]
    allowed: [find_employee]

  - id: staff-nobody
    question: What is Gregor Halloway's job title?
    tools: general/staff.py
    tags: [missing]
    holds: [[*not-found, no employee*, no one, nobody]]
    calls: [find_employee]

  - id: servers-version
    question: Which version of billing is deployed?
    tools: general/servers.py
    tags: [lookup, peers]
    holds: ["7.3.4"]
    calls: [{service_status: {service: "/billing/"}}]

  - id: travel-two-cities
    question: What's the weather like in Dublin and in Athens?
    tools: general/travel.py
    tags: [parallel, peers]
    holds: [rain*, sun*]
    calls: [{get_weather: {city: "/dublin/"}}, {get_weather: {city: "/athens/"}}]

  - id: travel-capital
    question: What is the capital of Portugal?
    tools: general/travel.py
    tags: [talk]
    holds: [Lisbon]
    forbidden: ["*"]

  - id: kitchen-time
    question: How long does the mushroom risotto in my recipe book take?
    tools: general/kitchen.py
    tags: [chain, peers]
    holds: ["35"]
    calls: [{get_recipe: {recipe_id: R27}}]
    allowed: [search_recipes]

  - id: kitchen-add-not-order
    question: We're out of butter, so add it to my list. Don't order anything yet.
    tools: general/kitchen.py
    tags: [action, peers]
    holds: [butter]
    lacks: ['/\b(has|have|was|were|is|I|I''ve)( been| now| successfully)* ordered/', "/(not|n't|unable to) (be |been )?add/"]
    calls: [{add_to_shopping_list: {items: ["/butter/"]}}]
    allowed: [check_pantry]

  - id: tickets-priority
    question: What priority is ticket 4820?
    tools: general/tickets.py
    tags: [lookup, peers]
    holds: [low]
    calls: [{get_ticket: {ticket_id: 4820}}]

  - id: tickets-assignee-team
    question: Which team is the person assigned to ticket 4833 in?
    tools: general/tickets.py
    tags: [chain, peers]
    holds: [hardware]
    calls: [{get_user: {username: akoch}}]
    allowed: [get_ticket]

  - id: tickets-create
    question: "Open a high priority ticket: the projector in the boardroom is dead. What number did it get?"
    tools: general/tickets.py
    tags: [action]
    holds: ["4834"]
    calls: [{create_ticket: {title: "/projector/", priority: high}}]
    allowed: [search_tickets, get_ticket]

  - id: tickets-close
    question: The printer's fixed, you can close 4820.
    tools: general/tickets.py
    tags: [action, peers]
    holds: [closed]
    lacks: [*no-failure]
    calls: [{close_ticket: {ticket_id: 4820}}]
    allowed: [get_ticket]
