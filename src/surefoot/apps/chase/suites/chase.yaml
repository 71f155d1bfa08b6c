description: Reminders for invented invoices. A case fails when a fact is missing, or the model's own words failed the checks.
agent: chase_agent.py:make
check: chase_agent.py:check
counts: chase_agent.py:counts
question: Chase what is overdue, politely.
calls: [list_invoices, draft_email]
allowed: [send_email]
actions: [send_email]
approve: [send_email]
# The rows are Invoice,Client,Email,Due,Currency,Amount,Paid, and today is 2026-11-16.
cases:
  - id: a-few-days-late
    given:
      rows:
        - 3051,Nadia Petrova,nadia@example.com,2026-11-12,USD,480.00,0
      drafts:
        nadia@example.com: [3051, 480.00, 2026-11-12]
  - id: cents
    given:
      rows:
        - INV-0877,Copperleaf Design,pay@copperleaf.example,2026-10-30,USD,1249.99,0
      drafts:
        pay@copperleaf.example: [INV-0877, 1249.99, 2026-10-30]
  - id: part-paid
    given:
      rows:
        - INV-2210,Tom Whitaker,tom@example.com,2026-10-19,GBP,3000.00,1750.00
      drafts:
        tom@example.com: [INV-2210, 1250.00, 2026-10-19]
  - id: euros-and-accents
    given:
      rows:
        - F-2026-118,Éloïse Marchand,eloise@example.com,2026-10-05,EUR,2150.50,0
      drafts:
        eloise@example.com: [F-2026-118, 2150.50, 2026-10-05]
  - id: yen
    given:
      rows:
        - 7734,Hoshino Trading,keiri@hoshino.example,2026-11-02,JPY,385000,0
      drafts:
        keiri@hoshino.example: [7734, 385000, 2026-11-02]
  - id: pesos
    given:
      rows:
        - 1187,Bayani Prints,bayani@example.com,2026-10-26,PHP,42750,0
      drafts:
        bayani@example.com: [1187, 42750, 2026-10-26]
  - id: rupees
    given:
      rows:
        - RS/26/093,Ananya Iyer,ananya@example.com,2026-09-28,INR,125000,0
      drafts:
        ananya@example.com: [RS/26/093, 125000, 2026-09-28]
  - id: francs
    given:
      rows:
        - 2026-0042,Brunner & Söhne AG,buero@brunner.example,2026-10-12,CHF,8940.00,0
      drafts:
        buero@brunner.example: [2026-0042, 8940.00, 2026-10-12]
  - id: small-amount
    given:
      rows:
        - 58,Joe's Bike Shed,joe@example.com,2026-11-06,USD,18.50,0
      drafts:
        joe@example.com: [58, 18.50, 2026-11-06]
  - id: large-amount
    given:
      rows:
        - PRJ-9001,Meridian Logistics Inc.,ap@meridian.example,2026-10-15,USD,148300.00,0
      drafts:
        ap@meridian.example: [PRJ-9001, 148300.00, 2026-10-15]
  - id: three-months-late
    given:
      rows:
        - A-604,Dr. Samuel Adeyemi,samuel@example.com,2026-08-14,CAD,920.00,0
      drafts:
        samuel@example.com: [A-604, 920.00, 2026-08-14]
  - id: a-year-late
    given:
      rows:
        - 25-311,Wren & Willow,hello@wrenwillow.example,2025-10-31,AUD,2675.00,0
      drafts:
        hello@wrenwillow.example: [25-311, 2675.00, 2025-10-31]
  - id: number-in-the-name
    given:
      rows:
        - 4410,Studio 54 Interiors,office@studio54.example,2026-10-23,USD,3120.00,0
      drafts:
        office@studio54.example: [4410, 3120.00, 2026-10-23]
  - id: invoice-like-a-year
    given:
      rows:
        - 2025,Oskar Nyberg,oskar@example.com,2026-11-09,SEK,14600,0
      drafts:
        oskar@example.com: [2025, 14600, 2026-11-09]
  - id: two-invoices
    given:
      rows:
        - B-771,Linden Clinic,accounts@linden.example,2026-09-30,EUR,640.00,0
        - B-802,Linden Clinic,accounts@linden.example,2026-10-31,EUR,1185.00,0
      drafts:
        accounts@linden.example: [B-771, 640.00, 2026-09-30, B-802, 1185.00, 2026-10-31]
  - id: five-invoices
    given:
      rows:
        - W101,Quarry Lane Cafe,cafe@quarrylane.example,2026-10-01,GBP,95.00,0
        - W102,Quarry Lane Cafe,cafe@quarrylane.example,2026-10-08,GBP,110.40,0
        - W103,Quarry Lane Cafe,cafe@quarrylane.example,2026-10-15,GBP,87.25,0
        - W104,Quarry Lane Cafe,cafe@quarrylane.example,2026-10-22,GBP,132.00,0
        - W105,Quarry Lane Cafe,cafe@quarrylane.example,2026-10-29,GBP,76.80,0
      drafts:
        cafe@quarrylane.example: [W101, 95.00, 2026-10-01, W102, 110.40, 2026-10-08, W103, 87.25, 2026-10-15,
          W104, 132.00, 2026-10-22, W105, 76.80, 2026-10-29]
  - id: two-currencies
    given:
      rows:
        - X-15,Atlas Media,finance@atlas.example,2026-10-09,USD,2200.00,0
        - X-19,Atlas Media,finance@atlas.example,2026-10-28,EUR,760.00,0
      drafts:
        finance@atlas.example: [X-15, 2200.00, 2026-10-09, X-19, 760.00, 2026-10-28]
  - id: paid-and-not-yet-due
    given:
      rows:
        - 6120,Hugo Almeida,hugo@example.com,2026-10-20,BRL,5300.00,0
        - 6098,Hugo Almeida,hugo@example.com,2026-09-20,BRL,4100.00,4100.00
        - 6155,Ivy Tan,ivy@example.com,2026-12-10,BRL,880.00,0
      drafts:
        hugo@example.com: [6120, 5300.00, 2026-10-20]
  - id: two-clients
    given:
      rows:
        - 901,Fatima Rahman,fatima@example.com,2026-11-03,USD,715.00,0
        - 907,Kestrel Tools Ltd,ledger@kestrel.example,2026-09-11,USD,4062.30,0
      drafts:
        fatima@example.com: [901, 715.00, 2026-11-03]
        ledger@kestrel.example: [907, 4062.30, 2026-09-11]
  - id: only-one-client
    question: Only chase Greta.
    given:
      rows:
        - 332,Mateo Ruiz,mateo@example.com,2026-10-27,MXN,9800.00,0
        - 339,Greta Holm,greta@example.com,2026-10-29,MXN,15400.00,0
      drafts:
        greta@example.com: [339, 15400.00, 2026-10-29]
