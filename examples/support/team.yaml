# A help desk that answers from its policies and drafts replies, with no code and no review
# Try: a2a-team ask "How long does a refund take?"
version: 1
name: support
port: 7450
model: none # the writer needs one, such as openai/gpt-6-luna

agents:
  desk:
    role: orchestrator
    port: 7451
    calls: [policies, writer]
    fallback: [policies]
  policies:
    role: docs
    port: 7452
    description: Answers questions about refunds, returns, delivery and accounts (환불, 반품, 배송, 계정)
    folder: ./faq
    # embeddings: openai/text-embedding-3-small # searches by meaning, and sends every document to that provider
  writer:
    role: assistant
    port: 7453
    description: Drafts a message to a customer
    instruction: Write briefly and kindly, in the customer's language. Promise nothing that you were not told.
    skills:
      - id: draft
        name: Draft
        description: Drafts a reply or an apology
        tags: [draft, apology, 초안, 사과문]
        examples: [Draft an apology to a customer, 고객에게 보낼 사과문 초안을 써 줘]
