import { Detail } from "../ui/Detail";
import { useStatus } from "./status";

export function Notices() {
  return useStatus().data?.notices.map((notice) => (
    <p key={notice.code} className="note" role="status">
      <span>
        <Detail text={notice.detail} />
      </span>
    </p>
  ));
}
