export const DECISIONS = {
  accepted: { title: "Accepted", tone: "good" },
  rejected: { title: "Rejected", tone: "danger" },
  retake: { title: "To be radiographed again", tone: "warning" },
} as const;
