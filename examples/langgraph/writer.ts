import { type Agent, type Source, TeamError } from "a2a-team";

type Finding = { topic: string; text: string; sources: Source[] };

const writer: Agent = async (task) => {
  const findings = task.input.data as Finding[];
  const notes = findings.map(({ topic, text }) => `## ${topic}\n\n${text}`).join("\n\n");
  const cited = { basis: "documents" as const, sources: findings.flatMap((finding) => finding.sources) };
  try {
    const system = "Write the itinerary from these notes alone.";
    const { text } = await task.generate({ system, text: `${task.input.text}\n\n${notes}` });
    return { text, ...cited };
  } catch (error) {
    if (error instanceof TeamError && error.code === "no_model") return { text: notes, ...cited };
    throw error;
  }
};

export default writer;
