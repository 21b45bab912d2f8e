# An order desk inside a Next.js app. See README.md.
version: 1
name: shop
store: ${DATABASE_URL}
lease: 5s # how soon work that the host cut off is taken up again

agents:
  desk:
    run: ./agents/desk.ts
    description: Answers questions about orders
    calls: [orders]
  orders:
    run: ./agents/orders.ts
    description: Looks an order up by its number
