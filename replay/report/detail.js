const OUTCOMES = { ran: "it ran", approved: "you approved it", refused: "it was refused" };
const APART = {
  repeat: "A repeat: approving an earlier ask would have covered it, so it is no interruption.",
  unproven: "Unproven: the disk would have settled it and a log cannot, so it is no interruption.",
};

const remark = (...parts) => element("p", { class: "remark" }, parts);
const labelRemark = ({ label }) => label && remark("Labelled ", badge(label.want), " ", visible(label.note));
const otherRemark = ({ other }) => other && remark("With the other configuration ", badge(other));

function showDetail(call) {
  for (const id of ["about-conversation", "conversation", "marks"]) byId(id).hidden = !call;
  if (!call) return fill(byId("call"), quiet("No call matches these filters."));
  const notes = dotted(
    call.kinds.join(", "),
    call.time && `${minuteOf(call)} UTC`,
    call.tool,
    call.branch && `on ${call.branch}`,
    call.subagent && "by a subagent",
    OUTCOMES[call.outcome],
  );
  fill(
    byId("call"),
    element("p", {}, badge(call.verdict), " ", quiet(notes)),
    element("p", {}, sentence(call.reason ?? `A ${call.class} needs no grant.`)),
    call.apart && remark(APART[call.apart]),
    labelRemark(call),
    otherRemark(call),
    element("pre", {}, visible(call.call)),
    quiet(dotted(call.conversation.project, call.conversation.id, call.id)),
  ).scrollTop = 0;
  showConversation(call);
}
