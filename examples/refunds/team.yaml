# A refund desk: staff approve, the shop reports the payment, and a reminder goes out after three days
# Try: a2a-team ask --as customer --data '{"order": "A-1"}' "The lamp arrived broken"
#
# The run then waits. Take it further with:
#   a2a-team approvals --as clerk
#   a2a-team approve ID --as clerk
#   a2a-team emit paid-A-1 --to desk --data '{"amount": 40}' --as shop
#   a2a-team show RUN
# Reminders go out while `a2a-team up` runs.
version: 1
name: refunds
port: 7520
clients:
  customer: { token: "${CUSTOMER_TOKEN}" }
  clerk: { token: "${CLERK_TOKEN}", groups: [staff] }
  shop: { token: "${SHOP_TOKEN}" }
agents:
  desk:
    run: ./desk.ts
    with: { remind_after: 3d }
    events_from: [shop]
