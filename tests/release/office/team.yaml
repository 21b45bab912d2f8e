version: 1
name: office
model: none
agents:
  lead: { role: orchestrator, calls: [handbook, files, report], fallback: [handbook] }
  handbook: { role: docs }
  files: { role: files, folder: ./files, approve: ["*"], calls: [handbook] }
  report: { role: report, calls: [handbook] }
