import { useStatus } from "./status";

export function Notices() {
  return useStatus().data?.notices.map((notice) => (
    <p key={notice.code} className="note" role="status">
      {notice.detail}
    </p>
  ));
}
