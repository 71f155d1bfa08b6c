"""The headers, statuses and document types that exports and hand-kept files use.

Each list is in order of preference. Case, accents, spaces and punctuation do not count.
"""

import re
from functools import lru_cache
from itertools import permutations

from surefoot.apps.chase.text import fold

_HEADERS = {
    "id": """invoice number, invoice no, invoice num, invoice nr, inv no, inv number, inv num, inv nr,
        invoice, inv, document number, document no, doc no, doc number, num, number, rechnungsnummer,
        rechnungsnr, rechnung nr, re nr, rg nr, belegnummer, belegnr, rechnung, numero de facture,
        no de facture, n de facture, no facture, n facture, numero facture, facture, numero de factura,
        no de factura, no factura, n factura, numero factura, factura, numero fattura, n fattura, fattura,
        factuurnummer, factuurnr, factuur, numero da fatura, no fatura, fatura, fakturanummer, fakturanr,
        numer faktury, nr faktury, faktura, numero, nummer, invoice ref, invoice reference, invoice id,
        inv id, invoice code, transaction number, bill no, bill number, no, nr, n, ref no, reference number,
        reference no, id, ref, reference""",
    "client": """client name, customer name, customer full name, customer display name, contact name, client,
        customer, customer job, company name, company, business name, business,
        organisation, organization, bill to,
        billed to, bill to name, invoiced to, invoice to, debtor, debtor name, invoice partner display name,
        partner, party name, party, recipient name, payer, account name, kundenname, kunde, firma,
        nom du client, nom client, societe, raison sociale, cliente, nombre del cliente, nome do cliente,
        ragione sociale, empresa, klantnaam, klant, debiteur, relatie, kundnamn, kund, kontrahent, nabywca,
        klient, contact, name, full name, display name, recipient, to, who, patient, student, tenant, nom,
        nombre, nome, naam""",
    "parent": "parent customer, parent customer name, parent client, parent company, sub customer of",
    "email": """billing email, accounts email, client email, customer email, contact email,
        primary contact email id, recipient email, email, email address, email id, client email address,
        customer email address, primary email, main email, email adresse, adresse email, courriel,
        correo electronico, correo, emailadres, epost, mail""",
    "issued": """invoice date, issue date, date issued, issued, issued on, issued date, date of issue,
        date invoiced, invoiced on, date of invoice, inv date, rechnungsdatum, belegdatum, date de facture,
        date facture, date de facturation, date d emission, fecha de emision, fecha de factura, fecha factura,
        data fattura, data emissione, data de emissao, factuurdatum, fakturadatum, fakturadato,
        data wystawienia, transaction date, document date, date, date sent, sent date, sent on, datum, fecha,
        data, dato""",
    "due": """due date, date due, invoice due date, payment due date, due on, due by, due at, pay by,
        pay by date, payment due by, payable by, due dt, payment deadline, faelligkeitsdatum,
        falligkeitsdatum, fallig am, faellig am, falligkeit, faelligkeit, fallig, faellig, zahlbar bis,
        date d echeance, date echeance, echeance, date limite de paiement, fecha de vencimiento,
        fecha vencimiento, vencimiento, data di scadenza, data scadenza, scadenza, data de vencimento,
        vencimento, vervaldatum, forfallodatum, forfallsdato, forfaldsdato, termin platnosci, payment due,
        due, deadline""",
    "terms": """payment terms, terms, term, payment term, payment terms label, net days, terms days,
        payment terms days, credit days, terms old, zahlungsziel, conditions de paiement, betalingstermijn""",
    "balance": """balance due, open balance, outstanding balance, balance outstanding, amount outstanding,
        outstanding amount, invoice balance, remaining balance, amount remaining, remaining amount,
        invoice amount due, amount due signed, balance owed, balance owing, balance, outstanding, remaining,
        still owed, still owing, still due, left to pay, unpaid amount, amount unpaid, open amount,
        total outstanding, pending amount, offener betrag, offen, restbetrag, ausstehend, reste a payer,
        reste du, restant du, solde du, solde, importe pendiente, saldo pendiente, pendiente, residuo,
        da pagare, em aberto, openstaand bedrag, openstaand, pozostalo do zaplaty, saldo""",
    "owed": """amount due, due amount, total due, total owed, total amount due, amount owed, amount owing,
        owed, owing, owes, to pay, amount payable, montant du, net a payer, te betalen, do zaplaty""",
    "total": """invoice total, total incl vat, total inc vat, total incl tax, total inc tax, total inc gst,
        total incl gst, amount incl vat, amount inc vat, amount inc gst, amount incl gst, amount incl tax,
        grand total, gross total, total gross, gross amount, invoice amount, total amount, total invoiced,
        amount invoiced, invoiced amount, amount billed, billed amount, invoice value, original amount,
        total ttc, montant ttc, ttc, bruttobetrag, betrag brutto, brutto, gesamtbetrag, rechnungsbetrag,
        importe total, importo totale, valor total, totaal incl btw, bedrag incl btw, totaalbedrag,
        factuurbedrag, kwota brutto, wartosc brutto, gross, total, montant total, totale, totaal, gesamt,
        summe""",
    "amount": """amount, requested amount, value, sum, fee, invoiced, billed, betrag, montant, importe, monto,
        importo, valor, bedrag, belopp, belop, kwota""",
    "line_total": "line total, line amount, item total, item amount, line item total, line item amount",
    "item": "item cost, item price, item quantity, item product, unit amount",
    "paid": """invoice amount paid, amount paid, paid amount, invoice paid, total paid, paid to date,
        paid so far, amount received, received amount, payments received, payment received, payment amount,
        payments, bezahlter betrag, gezahlter betrag, bereits bezahlt, montant paye, montant regle, deja paye,
        importe pagado, importe cobrado, importo pagato, valor pago, betaald bedrag, paid, received, payment,
        is paid, paid yn, paid yes no, settled, bezahlt, gezahlt, paye, payee, regle, pagado, pagada, cobrado,
        pagato, pagata, pago, betaald, betalt, betald, zaplacono""",
    "paid_on": """date paid, paid date, paid on, paid at, payment date, date of payment, fully paid on date,
        settled date, settled on, settlement date, cleared date, cleared on, clear date, clearing date,
        date received, received on, bezahlt am, zahlungsdatum, zahlungseingang, date de paiement, paye le,
        fecha de pago, data pagamento, data de pagamento, betaald op, betaaldatum""",
    "status": """invoice status, payment status, paid status, payment state, zahlungsstatus, status, statut,
        etat, estado, stato, situacao, paid unpaid, state""",
    "type": """transaction type, document type, invoice type, doc type, type, belegart, typ, tipo""",
    "currency": """currency code, currency, invoice currency, ccy, curr, cur, wahrung, waehrung, devise,
        moneda, divisa, valuta, moeda, munt, waluta""",
    "note": """notes, note, comments, comment, remarks, memo, notiz, bemerkung, remarques, notas,
        opmerking""",
    "applies_to": """applies to, applied to, applies to invoice, applied to invoice, allocated to,
        original invoice, original invoice number, related invoice, credited invoice, against invoice,
        for invoice""",
    "disputed": "disputed, in dispute, is disputed, on hold, do not chase",
    "language": "language, client language, customer language, locale, sprache, langue, idioma",
    "pay_link": "pay link, payment link, payment url, pay url, hosted invoice url, pay online, zahlungslink",
    "cc": "cc, cc email, cc emails",
    # A double-entry ledger, as Wave exports.
    "posting": "amount one column",
    "account": "account type, account name",
}

_STATUSES = {
    "void": """void, voided, cancelled, canceled, deleted, reversed, uncollectible, uncollectable,
        written off, write off, bad debt, refunded, partially refunded, marked as refunded, credited,
        forgiven, waived, duplicate, storniert, storno, annule, annulee, anulada, anulado, cancelada,
        cancelado, annullata, annullato, geannuleerd, makulerad, anulowana""",
    "draft": """draft, scheduled, awaiting approval, pending approval, submitted, unapproved, not approved,
        not sent, unsent, to send, to invoice, not invoiced, quote, estimate, pro forma, entwurf, brouillon,
        borrador, bozza, rascunho, concept, utkast""",
    "held": """on hold, hold, disputed, in dispute, dispute, payment pending, in payment, processing,
        payment plan, in collections, collections, do not chase""",
    "paid": """paid, paid in full, paid not deposited, fully paid, marked as paid, paid late, overpaid,
        settled, closed, cleared, applied, allocated,
        received, payment received, deposited, complete, completed, bezahlt,
        beglichen, paye, payee, regle, reglee, pagada, pagado, cobrada, cobrado, pagata, pagato, saldata,
        paga, pago, betaald, voldaan, betald, betalt, zaplacona, oplacona""",
    "partial": """partial, partially paid, part paid, partly paid, paid in part, partial payment,
        part payment, partial paid, half paid, deposit paid, teilbezahlt, teilweise bezahlt, teilzahlung,
        partiellement payee, partiellement paye, parcial, pago parcial, parziale, deels betaald""",
    "unpaid": """unpaid, not paid, not yet paid, open, overdue, past due, late, due, not due, not yet due,
        sent, viewed, opened, issued, invoiced, billed, outstanding, owing, owed, pending, waiting, awaiting,
        awaiting payment, waiting for payment, pending payment, authorised, authorized, approved, posted,
        current, unsettled, reminded, reminder sent, chased, offen, unbezahlt, nicht bezahlt, uberfallig,
        ueberfaellig, fallig, versendet, gemahnt, impaye, impayee, non paye, non payee, en attente, en retard,
        a payer, envoyee, pendiente, vencida, vencido, impagada, enviada, da pagare, non pagata, non pagato,
        scaduta, em aberto, pendente, openstaand, onbetaald, te laat, verlopen, verzonden, obetald, ubetalt,
        forfallen, niezaplacona, nieoplacona""",
}

_TYPES = {
    "credit": """credit note, credit memo, sales credit note, credit, accreccredit, sales overpayment,
        overpayment, receivable overpayment, receivable credit note, sales prepayment, prepayment, gutschrift,
        avoir, nota de credito, nota di credito, abono, creditnota, creditfactuur""",
    "payment": "payment, unapplied payment, customer payment, receipt, zahlung, paiement",
    "other": """bill, accpay, accpaycredit, bill credit note, bill overpayment, bill prepayment, bill payment,
        purchase, purchase invoice, payable invoice, supplier invoice, vendor bill, vendor credit, expense,
        check, cheque, quote, quotation, estimate, pro forma, pro forma invoice, sales order, purchase order,
        sales receipt, refund, angebot, eingangsrechnung, devis""",
    "adjustment": "journal entry, journal, general journal, adjustment",
}

_SHORT = {"amt": "amount", "bal": "balance", "cust": "customer", "pmt": "payment", "recd": "received"}
_YES = "yes, y, true, x, ja, j, oui, si, sim, tak, wahr, vrai"
_NO = "no, n, false, nein, non, nee, nao, nej, nie, falsch, faux, not yet, none, na"
_TICKS = dict.fromkeys("✓✔✅☑", "paid") | dict.fromkeys("✗✘❌☐", "unpaid")

TOTAL_ROW = re.compile(
    r"(grand |sub ?|zwischen|gesamt|sous )?(totals?|totale|totaal|sum|summe|somme|suma|gesamt|razem)\b"
)
TAX_HEADER = re.compile(r"(sales )?(vat|gst|hst|tax|mwst|ust|tva|iva|btw|moms)( amount| \d+)?")
# A column with such a header may change what is owed, so it is not passed over in silence.
PAYMENT_HEADER = re.compile(
    r"paid|payment|received|deposit|advance|instal|balance|outstanding|credit(?! (limit|days))|written off"
    r"|write off|refund|settle|clear|collect|reconcil|remit|zahlung|acompte|anticipo"
)


def squash(text: str) -> str:
    """A header or keyword as the lists are matched."""
    return "".join(_SHORT.get(word, word) for word in fold(text.replace("#", " no ")).split())


def _words(listing: str) -> list[str]:
    return [squash(word) for word in listing.split(",")]


def _meanings(table: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, listing in table.items() for word in _words(listing)}


HEADERS = {name: {word: rank for rank, word in enumerate(_words(text))} for name, text in _HEADERS.items()}
STATUSES = tuple(_STATUSES)  # Where two columns disagree, the earlier meaning wins.
TYPES = _meanings(_TYPES)
_STATUS_WORDS = _meanings(_STATUSES)
_ANSWERS = _meanings({"paid": _YES, "unpaid": _NO})


def known_as(header: str) -> str | None:
    """The listed header that this one rewords: "EmailRecipient", or "BalanceDueAmount"."""
    words = fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)).split()
    if not 1 < len(words) <= 4:
        return None
    shorter = [
        (words, set(HEADERS)),
        (words[:-1] if words[-1] == "amount" else [], {"balance", "owed", "total", "paid"}),
        (words[1:] if words[0] in ("invoice", "document") else [], set(HEADERS) - {"client", "paid"}),
    ]
    spellings = ((squash(" ".join(order)), fields) for own, fields in shorter for order in permutations(own))
    return next((word for word, fields in spellings if any(word in HEADERS[name] for name in fields)), None)


@lru_cache(maxsize=1024)
def status_of(text: str) -> str | None:
    """What a status means, or None for a word that is not known."""
    words = fold(text)
    if re.fullmatch(r"(overdue|past due|late|due)( by| in| on)?( \d+)*( days?| today| tomorrow)?", words):
        return "unpaid"
    if re.fullmatch(r"\d+ days? (overdue|late|past due)", words):
        return "unpaid"
    if re.fullmatch(r"paid (by|via|in) (cash|cheque|check|card|bank|transfer|bank transfer)", words):
        return "paid"
    return _STATUS_WORDS.get(squash(text)) or _qualified(text[:100])


def _qualified(text: str) -> str | None:
    """A status with a remark after it. "Paid - half" and "Sent, but disputed" stay unknown."""
    head, *rest = re.split(r"[,(:;]| [-–] ", text, maxsplit=1)
    meaning = status_of(head) if rest else None
    if meaning not in ("paid", "unpaid") or status_of(rest[0]) == meaning:
        return meaning
    was_reminded = re.fullmatch(r"(\w+ )?(reminders?|reminded|chased)( sent| twice| \d+)*", fold(rest[0]))
    return meaning if meaning == "unpaid" and was_reminded else None


def answer_of(text: str) -> str | None:
    """What a word or tick in a "Paid" column means, as a status."""
    return _TICKS.get(text[:1]) or _ANSWERS.get(squash(text)) or status_of(text)
